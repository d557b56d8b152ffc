#include "types/zone_offsets.h"

#include <algorithm>
#include <map>
#include <mutex>
#include <string>

#include "types/split_nanos.h"
#include "types/zones.h"

namespace forager {

const ZoneOffsets& ZoneOffsets::Of(absl::TimeZone zone) {
  static std::mutex mutex;
  static std::map<std::string, ZoneOffsets> known;
  const std::lock_guard lock(mutex);
  return known.try_emplace(zone.name(), zone).first->second;
}

ZoneOffsets::ZoneOffsets(absl::TimeZone zone) : zone_(zone) {
  constexpr absl::CivilSecond kEpoch(1970);
  constexpr absl::CivilSecond kEnd(2100);
  // Some files start with a change at the beginning of time.
  absl::Time time = absl::FromCivil(absl::CivilSecond(1700), absl::UTCTimeZone());
  offsets_.push_back(zone.At(time).offset);
  for (absl::TimeZone::CivilTransition change; zone.NextTransition(time, &change);) {
    if (change.to >= kEnd) {
      listed_until_ = kEnd - kEpoch - 2 * kNanosPerDay / kNanosPerSecond;
      break;
    }
    instant_starts_.push_back(change.from - kEpoch - offsets_.back());
    wall_clock_starts_.push_back(std::max(change.from, change.to) - kEpoch);
    offsets_.push_back(offsets_.back() + static_cast<int>(change.to - change.from));
    time = absl::FromUnixSeconds(instant_starts_.back());
  }
}

Int128 ZoneOffsets::ToWallClock(Int128 instant) const {
  const int64_t second = SplitNanos(instant, kNanosPerSecond).first;
  return second < listed_until_ ? instant + OffsetAt(instant_starts_, second) : forager::ToWallClock(instant, zone_);
}

Int128 ZoneOffsets::ToInstant(Int128 wall_clock) const {
  const int64_t second = SplitNanos(wall_clock, kNanosPerSecond).first;
  return second < listed_until_ ? wall_clock - OffsetAt(wall_clock_starts_, second)
                                : forager::ToInstant(wall_clock, zone_);
}

Int128 ZoneOffsets::OffsetAt(const std::vector<int64_t>& starts, int64_t second) const {
  const bool is_latest = starts.empty() || second >= starts.back();
  return kNanosPerSecond *
         offsets_[is_latest ? starts.size() : std::ranges::upper_bound(starts, second) - starts.begin()];
}

}  // namespace forager
