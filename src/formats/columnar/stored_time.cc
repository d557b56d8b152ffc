#include "formats/columnar/stored_time.h"

#include <absl/time/civil_time.h>

namespace forager::formats {
namespace {

constexpr int32_t kFirstGregorianDay = -141'427;  // 1582-10-15
constexpr int64_t kJulianMarchOfYear0 = -719'470;
constexpr int64_t kDaysInFourYears = 1461;

}  // namespace

int32_t FromHybridDays(int32_t days) {
  if (days >= kFirstGregorianDay) return days;
  // In years that start on March 1 the leap day comes last, and a Julian February 29 that we lack becomes March 1.
  const int64_t elapsed = days - kJulianMarchOfYear0;
  const int64_t year = FloorDivide(4 * elapsed + 3, kDaysInFourYears);
  const int64_t day_of_year = elapsed - FloorDivide(year * kDaysInFourYears, 4);
  return static_cast<int32_t>(absl::CivilDay(year, 3, 1) + day_of_year - absl::CivilDay(1970, 1, 1));
}

Int128 FromHybridNanos(Int128 nanos) {
  if (nanos >= Int128{kFirstGregorianDay} * kNanosPerDay) return nanos;
  const auto days = static_cast<int32_t>(FloorDivide(nanos, kNanosPerDay));
  return nanos + (Int128{FromHybridDays(days)} - days) * kNanosPerDay;
}

Int128 StoredTime::ToWallClock(Int128 nanos) const {
  nanos = forager::ToWallClock(nanos, zone);
  return hybrid ? FromHybridNanos(nanos) : nanos;
}

}  // namespace forager::formats
