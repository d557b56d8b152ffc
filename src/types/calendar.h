// Days from 1970-01-01, and the year, month and day that they are called. Years may be far larger than std::chrono's;
// the year 0 is 1 BC.
#pragma once

#include <algorithm>
#include <cstdint>

#include "types/scalars.h"

namespace forager {

// kHybrid is Java's old calendar: Julian before 1582-10-15, and Gregorian from then on.
enum class Calendar { kGregorian, kJulian, kHybrid };

constexpr int64_t kFirstGregorianDay = -141'427;
constexpr int64_t kFirstGregorianYear = 1582;
constexpr int64_t kSecondsPerDay = 86'400;

struct CivilDate {
  int64_t year = 1970;
  int month = 1;
  int day = 1;

  int64_t YearOfEra() const { return year > 0 ? year : 1 - year; }
};

// What FloorDivide() leaves over.
constexpr int64_t FloorRemainder(int64_t value, int64_t divisor) {
  return value - FloorDivide(value, divisor) * divisor;
}

// Both conversions count in years that start on March 1, so that the leap day comes last.
constexpr int64_t kGregorianMarchOfYear0 = -719'468;
constexpr int64_t kJulianMarchOfYear0 = -719'470;

constexpr CivilDate ToCivil(int64_t days, Calendar calendar = Calendar::kGregorian) {
  int64_t elapsed = days - kJulianMarchOfYear0;
  if (calendar == Calendar::kGregorian || (calendar == Calendar::kHybrid && days >= kFirstGregorianDay)) {
    elapsed = days - kGregorianMarchOfYear0;
    const int64_t centuries = FloorDivide(4 * elapsed + 3, 146'097);
    elapsed += centuries - (centuries >> 2);  // the leap days that were left out
  }
  const int64_t year = FloorDivide(4 * elapsed + 3, 1461);
  const auto day_of_year = static_cast<int>(elapsed - (year * 1461 >> 2));
  const int month = (5 * day_of_year + 2) / 153;
  return {year + month / 10, month < 10 ? month + 3 : month - 9, day_of_year - (153 * month + 2) / 5 + 1};
}

// A month or day out of range runs on into the next year or month.
constexpr int64_t ToDays(int64_t year, int64_t month, int64_t day, Calendar calendar = Calendar::kGregorian) {
  year += FloorDivide(month - 3, 12);
  const int64_t elapsed = (year * 1461 >> 2) + (153 * FloorRemainder(month - 3, 12) + 2) / 5 + day - 1;
  const int64_t centuries = FloorDivide(year, 100);
  const int64_t gregorian = kGregorianMarchOfYear0 + elapsed - centuries + (centuries >> 2);
  const bool is_julian =
      calendar == Calendar::kJulian || (calendar == Calendar::kHybrid && gregorian < kFirstGregorianDay);
  return is_julian ? kJulianMarchOfYear0 + elapsed : gregorian;
}

constexpr int LastDayOfMonth(int64_t year, int64_t month, Calendar calendar = Calendar::kGregorian) {
  if (calendar == Calendar::kHybrid) calendar = year > kFirstGregorianYear ? Calendar::kGregorian : Calendar::kJulian;
  return static_cast<int>(ToDays(year, month + 1, 1, calendar) - ToDays(year, month, 1, calendar));
}

// The same day so many months later, or the last day of that month if it is too short.
constexpr CivilDate AddMonths(CivilDate date, int64_t months, Calendar calendar) {
  const int64_t index = date.month - 1 + months;
  const int64_t year = date.year + FloorDivide(index, 12);
  const int month = static_cast<int>(FloorRemainder(index, 12)) + 1;
  return {year, month, date.day <= 28 ? date.day : std::min(date.day, LastDayOfMonth(year, month, calendar))};
}

// Weekdays count from Sunday as 0.
constexpr int kSunday = 0;
constexpr int kMonday = 1;
constexpr int Weekday(int64_t days) { return static_cast<int>(FloorRemainder(days + 4, 7)); }
constexpr int64_t WeekdayOnOrBefore(int64_t days, int64_t weekday) {
  return days - FloorRemainder(days + 4 - weekday, 7);
}

// The number of a week in the year, or month, that starts on `first`, by the one of its days that decides where it
// belongs: Thursday in ISO 8601, and Saturday in Java's date patterns.
constexpr int64_t WeekNumber(int64_t deciding_day, int64_t first) { return (deciding_day - first) / 7 + 1; }

}  // namespace forager
