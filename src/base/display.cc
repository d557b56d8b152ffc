#include "base/display.h"

#include <fmt/format.h>

#include "base/text.h"

namespace forager {

std::string Printable(std::string_view bytes) {
  const std::string quoted = Quote(bytes, bytes.size());
  return quoted.substr(1, quoted.size() - 2);
}

// fmt knows the widths whatever the locale, but tells them only through its padding.
size_t DisplayWidth(std::string_view text) {
  const size_t padding = fmt::formatted_size("{:{}}", text, text.size()) - text.size();
  return text.size() - padding;
}

}  // namespace forager
