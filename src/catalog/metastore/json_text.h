// JSON in a form that a Metastore's database keeps, though it be in latin1 or cut values at 4,000 characters.
#pragma once

#include <string>
#include <string_view>

namespace forager::catalog::metastore {

// The same JSON, with \uXXXX for what is not ASCII, and without blanks if it is long. The escapes are left out if only
// they would make it too long.
std::string CompactJson(std::string_view json);

// Undoes those escapes.
std::string ReadableJson(std::string_view json);

}  // namespace forager::catalog::metastore
