#pragma once

#include <optional>
#include <string_view>
#include <utility>

namespace forager::engine {

// The first and last code points of a block of Unicode 6.2, which PCRE2 does not know. Case, blanks, _ and - in the
// name do not count. The blocks of surrogates are left out, since UTF-8 has none.
std::optional<std::pair<char32_t, char32_t>> FindUnicodeBlock(std::string_view name);

}  // namespace forager::engine
