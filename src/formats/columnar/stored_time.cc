#include "formats/columnar/stored_time.h"

#include "types/calendar.h"

namespace forager::formats {

int32_t FromHybridDays(int32_t days) {
  if (days >= kFirstGregorianDay) return days;
  // A Julian February 29 that we lack becomes March 1.
  const CivilDate date = ToCivil(days, Calendar::kJulian);
  return static_cast<int32_t>(ToDays(date.year, date.month, date.day));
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
