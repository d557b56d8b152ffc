#include "types/calendar.h"

#include <absl/time/civil_time.h>
#include <gtest/gtest.h>

#include "types/zone_offsets.h"
#include "types/zones.h"

namespace forager {
namespace {

TEST(Calendar, AgreesWithAbseil) {
  for (int64_t days = -1'500'000; days < 4'000'000; days += 97) {
    const absl::CivilDay expected = absl::CivilDay(1970, 1, 1) + days;
    const CivilDate date = ToCivil(days);
    ASSERT_EQ(std::tuple(date.year, date.month, date.day),
              std::tuple(expected.year(), expected.month(), expected.day()));
    for (const Calendar calendar : {Calendar::kGregorian, Calendar::kJulian, Calendar::kHybrid}) {
      const CivilDate called = ToCivil(days, calendar);
      ASSERT_EQ(ToDays(called.year, called.month, called.day, calendar), days);
    }
  }
}

TEST(Calendar, HybridSkipsTenDays) {
  EXPECT_EQ(ToDays(1582, 10, 15, Calendar::kHybrid) - ToDays(1582, 10, 4, Calendar::kHybrid), 1);
  EXPECT_EQ(LastDayOfMonth(1500, 2, Calendar::kHybrid), 29);
  EXPECT_EQ(LastDayOfMonth(1700, 2, Calendar::kHybrid), 28);
}

TEST(ZoneOffsets, AgreeWithTheZoneAroundEachChange) {
  for (const char* name : {"Asia/Shanghai", "America/New_York", "Australia/Lord_Howe", "Pacific/Apia", "GMT-3"}) {
    const absl::TimeZone zone = FindZone(name);
    const ZoneOffsets& offsets = ZoneOffsets::Of(zone);
    const auto check = [&](absl::CivilSecond time) {
      const Int128 nanos = Int128{time - absl::CivilSecond(1970)} * kNanosPerSecond + 1;
      EXPECT_TRUE(offsets.ToWallClock(nanos) == ToWallClock(nanos, zone)) << name << " " << time;
      EXPECT_TRUE(offsets.ToInstant(nanos) == ToInstant(nanos, zone)) << name << " " << time;
    };
    check(absl::CivilSecond(1));
    check(absl::CivilSecond(9999, 7));
    absl::TimeZone::CivilTransition change;
    for (absl::Time time = absl::FromCivil(absl::CivilSecond(1800), zone);
         zone.NextTransition(time, &change) && change.to.year() < 2105;) {
      time = zone.At(change.to).trans;
      for (const absl::CivilSecond edge : {change.from, change.to, absl::ToCivilSecond(time, absl::UTCTimeZone())}) {
        check(edge - 1);
        check(edge);
      }
    }
  }
}

}  // namespace
}  // namespace forager
