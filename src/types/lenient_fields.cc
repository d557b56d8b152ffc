#include "types/lenient_fields.h"

#include <algorithm>

namespace forager {

void LenientFields::AddCentury() {
  for (const Field field : {kYear, kWeekYear}) values_[field] = static_cast<int32_t>(int64_t{values_[field]} + 100);
}

int64_t LenientFields::Millis() const {
  const int64_t time = ((Hour() * 60 + values_[kMinute]) * 60 + values_[kSecond]) * 1000 + values_[kMilli];
  const auto days = static_cast<uint64_t>(Days(FloorDivide(time, kMillisPerDay)));
  return static_cast<int64_t>(days * kMillisPerDay + FloorRemainder(time, kMillisPerDay));
}

int64_t LenientFields::Hour() const {
  const bool of_day = turns_[kHourOfDay] > TurnOfBoth(kHourOfHalf, kHalf);
  return of_day ? values_[kHourOfDay] : int64_t{values_[kHourOfHalf]} + 12 * values_[kHalf];
}

int64_t LenientFields::Days(int64_t extra_days) const {
  if (turns_[kWeekYear] > turns_[kYear]) return DaysInWeekYear() + extra_days;
  const int64_t year = Get(kEra, 1) == 1 ? Get(kYear, 1970) : 1 - Get(kYear, 1970);
  const Field deciding = DecidingField();
  // The year of the change began in the Julian calendar.
  const bool counts_from_january = deciding == kDayOfYear || deciding == kWeekOfYear;
  if (year >= kFirstGregorianYear + (counts_from_january ? 1 : 0)) {
    const int64_t days = DaysIn(Calendar::kGregorian, year, deciding) + extra_days;
    if (days >= kFirstGregorianDay) return days;
  }
  return DaysIn(Calendar::kJulian, year, deciding) + extra_days;
}

LenientFields::Field LenientFields::DecidingField() const {
  int of_month = TurnOfBoth(kWeekOfMonth, kWeekday);
  int counted = TurnOfBoth(kWeekdayCount, kWeekday);
  int last = std::max({turns_[kDayOfMonth], turns_[kDayOfYear], of_month, counted, TurnOfBoth(kWeekOfYear, kWeekday)});
  if (last == 0) {  // No way is complete, so half a way will do.
    of_month = turns_[kWeekOfMonth];
    counted = std::max(turns_[kWeekdayCount], turns_[kWeekday]);
    last = std::max({of_month, counted, turns_[kWeekOfYear]});
  }
  if (last == turns_[kDayOfMonth]) return kDayOfMonth;
  if (last == turns_[kDayOfYear]) return kDayOfYear;
  const auto is_in_month = [&](Field field, int turn) { return last == turn && turns_[field] >= turns_[kWeekOfYear]; };
  if (!is_in_month(kWeekOfMonth, of_month) && !is_in_month(kWeekdayCount, counted)) return kWeekOfYear;
  const bool by_week = of_month == counted ? turns_[kWeekOfMonth] >= turns_[kWeekdayCount] : last == of_month;
  return by_week ? kWeekOfMonth : kWeekdayCount;
}

int64_t LenientFields::DaysIn(Calendar calendar, int64_t year, Field deciding) const {
  const bool in_year = deciding == kDayOfYear || deciding == kWeekOfYear;
  const int64_t month = in_year ? 1 : Get(kMonth, 1);
  const int64_t first = ToDays(year, month, 1, calendar);
  const int64_t count = Get(deciding, 1);
  if (deciding == kDayOfMonth || deciding == kDayOfYear) return first + count - 1;
  const int64_t weekday = Get(kWeekday, kSunday);
  if (deciding != kWeekdayCount)
    return WeekdayOnOrBefore(first, kSunday) + FloorRemainder(weekday, 7) + 7 * (count - 1);
  const int64_t end = count >= 0 ? first + 7 * count : ToDays(year, month + 1, 1, calendar) + 7 * (count + 1);
  return WeekdayOnOrBefore(end - 1, weekday);
}

int64_t LenientFields::DaysInWeekYear() const {
  int64_t weekday = Get(kWeekday, kSunday);
  // A number that is no weekday counts in weeks from Monday, whose Sunday is then taken for their first day.
  if (weekday < 0 || weekday > 6) weekday = 7 * FloorDivide(weekday, 7) + FloorRemainder(weekday + 1, 7);
  const int64_t year = Get(kEra, 1) == 1 ? values_[kWeekYear] : 1 - int64_t{values_[kWeekYear]};
  return WeekdayOnOrBefore(ToDays(year, 1, 1, Calendar::kHybrid), kSunday) + 7 * (Get(kWeekOfYear, 1) - 1) + weekday;
}

}  // namespace forager
