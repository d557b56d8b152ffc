#pragma once

#include <array>
#include <cstdint>

#include "types/calendar.h"

namespace forager {

// The fields that a date pattern has read, and the time that Java's lenient calendar makes of them. Any values will do.
// Where fields name the day or hour in several ways, the way that was completed last counts.
class LenientFields {
 public:
  enum Field {
    kEra,  // 0 for BC
    kYear,
    kWeekYear,
    kMonth,
    kWeekOfYear,
    kWeekOfMonth,
    kDayOfMonth,
    kDayOfYear,
    kWeekday,  // from Sunday as 0
    kWeekdayCount,
    kHalf,
    kHourOfHalf,
    kHourOfDay,
    kMinute,
    kSecond,
    kMilli,
    kCount,
  };

  void Set(Field field, int32_t value) {
    values_[field] = value;
    turns_[field] = ++last_turn_;
  }

  void AddCentury();

  // From 1970-01-01 00:00. Wraps on overflow.
  int64_t Millis() const;

 private:
  // The field that places the day within its month or year.
  Field DecidingField() const;
  int64_t Days(int64_t extra_days) const;
  int64_t DaysIn(Calendar calendar, int64_t year, Field deciding) const;
  int64_t DaysInWeekYear() const;
  int64_t Hour() const;

  int64_t Get(Field field, int64_t otherwise) const { return turns_[field] > 0 ? values_[field] : otherwise; }
  // When the later of the two was set, or 0 unless both were.
  int TurnOfBoth(Field a, Field b) const { return turns_[a] > 0 && turns_[b] > 0 ? std::max(turns_[a], turns_[b]) : 0; }

  std::array<int32_t, kCount> values_{};
  std::array<int, kCount> turns_{};  // 0 for a field that is not set
  int last_turn_ = 0;
};

}  // namespace forager
