#include "types/date_pattern.h"

#include <gtest/gtest.h>

#include "base/error.h"
#include "types/scalars.h"

namespace forager {
namespace {

std::string Format(std::string_view pattern, std::string_view timestamp, int offset_seconds = 0) {
  std::string out;
  DatePattern(pattern).Append(out, *ParseTimestamp(timestamp), offset_seconds);
  return out;
}

std::string Parse(std::string_view pattern, std::string_view text) {
  const auto parsed = DatePattern(pattern).Parse(text);
  if (!parsed || parsed->size != text.size()) return "none";
  std::string out;
  AppendTimestamp(out, parsed->nanos - parsed->offset_seconds.value_or(0) * kNanosPerSecond);
  return out;
}

TEST(DatePattern, FormatsAsJavaDoes) {
  const std::string_view time = "2001-07-04 12:08:56.235";
  EXPECT_EQ(Format("EEE, MMM d, ''yy G", time), "Wed, Jul 4, '01 AD");
  EXPECT_EQ(Format("hh 'o''clock' a, K k EEEE MMMM", time), "12 o'clock PM, 0 12 Wednesday July");
  EXPECT_EQ(Format("yyyy-MM-dd'T'HH:mm:ss.SSSXXX Z", time, -7 * 3600), "2001-07-04T12:08:56.235-07:00 -0700");
  EXPECT_EQ(Format("yyyy年M月d日 D w W F u", time), "2001年7月4日 185 27 1 1 3");
  EXPECT_EQ(Format("YYYY w", "2019-12-29"), "2020 1");
}

TEST(DatePattern, Parses) {
  EXPECT_EQ(Parse("yyyyMMddHHmmssSSS", "20010704120856235"), "2001-07-04 12:08:56.235");
  EXPECT_EQ(Parse("dd/MMM/yyyy:HH:mm:ss Z", "04/jul/2001:00:08:56 +0800"), "2001-07-03 16:08:56");
  EXPECT_EQ(Parse("M/d/yy h:mm a", "7/4/01 12:08 AM"), "2001-07-04 00:08:00");
  EXPECT_EQ(Parse("yyyy D", "2000 366"), "2000-12-31 00:00:00");
  EXPECT_EQ(Parse("yyyy D", "2001 366"), "none");
  EXPECT_EQ(Parse("dd.MM.yyyy", "30.02.2001"), "none");
  EXPECT_EQ(Parse("HH:mm", "24:00"), "none");
}

TEST(DatePattern, RefusesWhatIsNoPattern) {
  EXPECT_THROW(DatePattern("yyyy-MM-ddTHH"), Error);
  EXPECT_THROW(DatePattern("yyyy 'at"), Error);
}

}  // namespace
}  // namespace forager
