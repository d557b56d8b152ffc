// Dates and times as other programs stored them: in the hybrid calendar, or as instants.
#pragma once

#include <cstdint>

#include "types/split_nanos.h"
#include "types/zones.h"

namespace forager::formats {

// Java's old calendar is Julian before 1582-10-15. These give the day or time that has the same year, month and day in
// ours. They never reverse the order of two days.
int32_t FromHybridDays(int32_t days);
Int128 FromHybridNanos(Int128 nanos);

// How a file's times become wall-clock times.
struct StoredTime {
  absl::TimeZone zone;  // whose clocks to show; UTC, the default, for what is stored as a wall-clock time
  bool hybrid = false;

  bool IsPlain() const { return !hybrid && zone == absl::UTCTimeZone(); }
  Int128 ToWallClock(Int128 nanos) const;
};

}  // namespace forager::formats
