#include "formats/columnar/stored_time.h"

#include <gtest/gtest.h>

#include "base/error.h"

namespace forager::formats {
namespace {

TEST(StoredTime, HybridDaysKeepTheirNames) {
  EXPECT_EQ(FromHybridDays(-719'164), ParseDate("0001-01-01"));
  EXPECT_EQ(FromHybridDays(-354'220), ParseDate("1000-03-01"));
  EXPECT_EQ(FromHybridDays(-354'221), ParseDate("1000-03-01"));  // a February 29 that only the Julian calendar has
  EXPECT_EQ(FromHybridDays(-354'222), ParseDate("1000-02-28"));
  EXPECT_EQ(FromHybridDays(-141'428), ParseDate("1582-10-04"));
  EXPECT_EQ(FromHybridDays(-141'427), ParseDate("1582-10-15"));
  EXPECT_EQ(FromHybridNanos(Int128{-141'428} * kNanosPerDay + 1), ParseTimestamp("1582-10-04 00:00:00.000000001"));
}

TEST(StoredTime, ZonesHaveJavasNames) {
  const Int128 noon = *ParseTimestamp("1988-07-01 12:00:00");
  EXPECT_EQ(StoredTime{FindZone("Asia/Shanghai")}.ToWallClock(noon), ParseTimestamp("1988-07-01 21:00:00"));
  EXPECT_EQ(StoredTime{FindZone("GMT+08:00")}.ToWallClock(noon), ParseTimestamp("1988-07-01 20:00:00"));
  EXPECT_EQ(StoredTime{FindZone("-03:30")}.ToWallClock(noon), ParseTimestamp("1988-07-01 08:30:00"));
  EXPECT_THROW(FindZone("Asia/Nowhere"), Error);
  EXPECT_THROW(FindZone("Asia/../UTC"), Error);
}

}  // namespace
}  // namespace forager::formats
