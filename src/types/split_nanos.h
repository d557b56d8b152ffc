#pragma once

#include <cstdint>
#include <utility>

#include "types/scalars.h"

namespace forager {

// Whole units since 1970, rounded down, and the nanoseconds left over.
inline std::pair<int64_t, int64_t> SplitNanos(Int128 nanos, int64_t unit) {
  const auto narrow = static_cast<int64_t>(nanos);  // divides far faster, and holds the years 1678 to 2261
  const auto units = narrow == nanos ? FloorDivide(narrow, unit) : static_cast<int64_t>(FloorDivide(nanos, unit));
  return {units, static_cast<int64_t>(nanos - Int128{units} * unit)};
}

}  // namespace forager
