// Percent-encoding.
#pragma once

#include <string>
#include <string_view>

namespace forager::io {

std::string Escape(std::string_view text);
std::string Unescape(std::string_view text);

}  // namespace forager::io
