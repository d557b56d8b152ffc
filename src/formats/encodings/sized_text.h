#pragma once

#include <optional>
#include <string_view>

#include "types/scalars.h"
#include "types/type.h"

namespace forager::formats {

// Bytes as a value of a string type or BINARY. Nothing if a CHAR or VARCHAR would lose more than blanks.
inline std::optional<std::string_view> FitToLength(std::string_view bytes, const Type& to) {
  if (to.length == 0) return bytes;
  const std::string_view kept = CutToLength(bytes, to.length);
  if (bytes.find_first_not_of(' ', kept.size()) != std::string_view::npos) return std::nullopt;
  return to.kind == TypeKind::kChar ? kept.substr(0, kept.find_last_not_of(' ') + 1) : kept;
}

}  // namespace forager::formats
