#include "types/scalars.h"

#include <gtest/gtest.h>
#include <rapidcheck.h>

#include <bit>
#include <cmath>
#include <limits>

namespace forager {
namespace {

template <typename Append, typename... Args>
std::string Text(Append append, Args... args) {
  std::string out;
  append(out, args...);
  return out;
}

std::string Decimal(std::string_view text, int precision, int scale) {
  const std::optional<Int128> value = ParseDecimal(text, precision, scale);
  return value ? Text(AppendDecimal, *value, scale) : "none";
}

uint64_t AnyBits() { return *rc::gen::resize(rc::kNominalSize, rc::gen::arbitrary<uint64_t>()); }

TEST(Integer, TakesPaddingAndZeroFractions) {
  EXPECT_EQ(ParseInteger(" +12\t"), 12);
  EXPECT_EQ(ParseInteger("-12.00"), -12);
  EXPECT_EQ(ParseInteger("000000000000000000000000007"), 7);
  EXPECT_EQ(ParseInteger("-9223372036854775808"), INT64_MIN);
  EXPECT_EQ(ParseInteger("-1.9", /*cut_fraction=*/true), -1);
}

TEST(Integer, RefusesWhatItWouldChange) {
  for (const char* text : {"", "-", ".", "+-1", "1.5", "1e3", "1 2", "9223372036854775808", "18446744073709551617"}) {
    EXPECT_FALSE(ParseInteger(text)) << text;
  }
  EXPECT_FALSE(ParseInteger(std::string("\0\0\0", 3) + "5")) << "the INT 53 in raw bytes";
}

TEST(Floating, PrintsAsJavaDoes) {
  const std::pair<double, std::string> doubles[] = {
      {0.0, "0.0"},
      {-0.0, "-0.0"},
      {100, "100.0"},
      {0.001, "0.001"},
      {0.00099, "9.9E-4"},
      {9999999.5, "9999999.5"},
      {1e7, "1.0E7"},
      {268746532.0571, "2.687465320571E8"},
      {0x1p-24, "5.9604644775390625E-8"},
      {2e23, "1.9999999999999998E23"},
      {0x1p62, "4.6116860184273879E18"},
      {0x1p63, "9.223372036854776E18"},
      {std::numeric_limits<double>::denorm_min(), "4.9E-324"},
      {std::numeric_limits<double>::max(), "1.7976931348623157E308"},
      {-INFINITY, "-Infinity"},
      {-NAN, "NaN"},
  };
  for (const auto& [value, text] : doubles) EXPECT_EQ(Text(AppendDouble, value), text);
  const std::pair<float, std::string> floats[] = {
      {0.1F, "0.1"},     {0.001F, "0.001"},       {123456789.F, "1.23456792E8"},
      {1e10F, "1.0E10"}, {1e18F, "9.9999998E17"}, {std::numeric_limits<float>::denorm_min(), "1.4E-45"},
  };
  for (const auto& [value, text] : floats) EXPECT_EQ(Text(AppendFloat, value), text);
}

TEST(Floating, ReadsJavasSyntax) {
  EXPECT_EQ(ParseDouble(" +1.5e1d "), 15);
  EXPECT_EQ(ParseDouble(".5"), 0.5);
  EXPECT_EQ(ParseDouble("-0x1.8p1"), -3);
  EXPECT_EQ(ParseDouble("1e999"), INFINITY);
  EXPECT_EQ(ParseFloat("1e-99"), 0);
  for (const char* text : {"", ".", "inf", "nan", "--1", "1e", "0x10", "1,5", "f"})
    EXPECT_FALSE(ParseDouble(text)) << text;
}

TEST(Floating, ReadsBackExactly) {
  EXPECT_TRUE(rc::check([] {
    const uint64_t bits = AnyBits();
    for (const double value : {std::bit_cast<double>(bits), static_cast<double>(bits >> bits % 48)}) {
      if (!std::isnan(value)) RC_ASSERT(*ParseDouble(Text(AppendDouble, value)) == value);
    }
    for (const float value :
         {std::bit_cast<float>(static_cast<uint32_t>(bits)), static_cast<float>(bits >> bits % 48)}) {
      if (!std::isnan(value)) RC_ASSERT(*ParseFloat(Text(AppendFloat, value)) == value);
    }
  }));
}

TEST(Decimal, RoundsHalfUpAndRefusesOverflow) {
  EXPECT_EQ(Decimal(" -1.005 ", 5, 2), "-1.01");
  EXPECT_EQ(Decimal("-0.004", 5, 2), "0.00");
  EXPECT_EQ(Decimal("12e1", 5, 2), "120.00");
  EXPECT_EQ(Decimal("5E-3", 2, 2), "0.01");
  EXPECT_EQ(Decimal("5E-30", 2, 2), "0.00");
  EXPECT_EQ(Decimal("999.994", 5, 2), "999.99");
  EXPECT_EQ(Decimal(std::string(38, '9'), 38, 0), std::string(38, '9'));
  for (const char* text : {"999.995", "1000", "1e9999", "", ".", "1e", "NaN"})
    EXPECT_EQ(Decimal(text, 5, 2), "none") << text;
}

TEST(Decimal, RescalingAgreesWithParsing) {
  EXPECT_TRUE(rc::check([] {
    const Int128 wide = static_cast<Int128>(static_cast<int64_t>(AnyBits())) * (AnyBits() >> 1);
    const Int128 value = wide % PowerOfTen(*rc::gen::inRange(1, 39));
    const int from = static_cast<int>(AnyBits() % 39);
    const int to = static_cast<int>(AnyBits() % 39);
    const std::string text = Text(AppendDecimal, value, from);
    RC_ASSERT(static_cast<bool>(ParseDecimal(text, 38, from) == value));
    RC_ASSERT(static_cast<bool>(ParseDecimal(text, 38, to) == Rescale(value, from, 38, to)));
  }));
}

TEST(Date, IsProlepticGregorian) {
  EXPECT_EQ(ParseDate("0000-01-01"), kFirstDate);
  EXPECT_EQ(ParseDate("9999-12-31T23:00"), kLastDate);
  EXPECT_EQ(ParseDate(" 1970-1-2 "), 1);
  EXPECT_EQ(*ParseDate("1582-10-15") - *ParseDate("1582-10-04"), 11);
  EXPECT_EQ(Text(AppendDate, kLastDate + 1), "+10000-01-01");
  for (const char* text : {"2023-02-29", "2023-13-01", "01-02-03", "2023/01/02", "2023-01-023", "2023-01"}) {
    EXPECT_FALSE(ParseDate(text)) << text;
  }
}

TEST(Timestamp, KeepsNanosecondsAndDropsTrailingZeros) {
  EXPECT_EQ(Text(AppendTimestamp, Int128{-1}), "1969-12-31 23:59:59.999999999");
  EXPECT_EQ(Text(AppendTimestamp, *ParseTimestamp("0001-1-1T1:2:3.400")), "0001-01-01 01:02:03.4");
  EXPECT_EQ(Text(AppendTimestamp, *ParseTimestamp("2020-02-29")), "2020-02-29 00:00:00");
  for (const char* text :
       {"2020-01-01 24:00:00", "2020-01-01 1", "2020-01-01 00:00:00Z", "2020-01-01 00:00:00.0123456789"}) {
    EXPECT_FALSE(ParseTimestamp(text)) << text;
  }
}

TEST(Timestamp, ReadsBackExactly) {
  EXPECT_TRUE(rc::check([] {
    const auto day = static_cast<int32_t>(kFirstDate + static_cast<int64_t>(AnyBits() % (kLastDate - kFirstDate + 1)));
    const Int128 nanos = Int128{day} * kNanosPerDay + AnyBits() % kNanosPerDay;
    RC_ASSERT(*ParseDate(Text(AppendDate, day)) == day);
    RC_ASSERT(static_cast<bool>(ParseTimestamp(Text(AppendTimestamp, nanos)) == nanos));
  }));
}

TEST(CodePoints, AreNeverCutInTwo) {
  EXPECT_EQ(CutToLength("a汉字b", 2), "a汉");
  EXPECT_EQ(CutToLength("汉字", 2), "汉字");
  EXPECT_EQ(CountCodePoints("a汉😀"), 3);
}

}  // namespace
}  // namespace forager
