#pragma once

#include <absl/time/time.h>

#include <cstdint>
#include <vector>

#include "base/bytes.h"

namespace forager {

// ToWallClock() and ToInstant() of zones.h, for many values: a search among the zone's few changes of offset.
class ZoneOffsets {
 public:
  // Made on first use, and kept for the run.
  static const ZoneOffsets& Of(absl::TimeZone zone);

  explicit ZoneOffsets(absl::TimeZone zone);

  Int128 ToWallClock(Int128 instant) const;
  Int128 ToInstant(Int128 wall_clock) const;

 private:
  // `starts` has the second at which each of offsets_ but the first starts to hold.
  Int128 OffsetAt(const std::vector<int64_t>& starts, int64_t second) const;

  absl::TimeZone zone_;
  std::vector<int> offsets_;
  std::vector<int64_t> instant_starts_;
  std::vector<int64_t> wall_clock_starts_;
  int64_t listed_until_ = INT64_MAX;  // later changes, which follow a rule for ever, are left to zone_
};

}  // namespace forager
