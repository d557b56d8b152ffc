// Tells a file's format from its first bytes, so that a file under the wrong table is named for what it is.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

namespace forager::formats {

// How many of a file's first bytes to pass, if it has that many.
constexpr size_t kSniffBytes = 1024;

// What the file is and what to do, to follow "it is": "an ORC file; declare the table STORED AS ORC". Nothing for text
// and for bytes of no known format.
std::optional<std::string> SniffFormat(std::string_view head);

}  // namespace forager::formats
