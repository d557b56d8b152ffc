// Text as a terminal shows it.
#pragma once

#include <string>
#include <string_view>

namespace forager {

// With \xNN for control characters and for bytes that are not UTF-8.
std::string Printable(std::string_view bytes);

// The cells that printable text takes: two for a Chinese character.
size_t DisplayWidth(std::string_view text);

}  // namespace forager
