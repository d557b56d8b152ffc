// Single values to and from Hive's text. Parsers take the whole of `text`, and give nothing if it is no such value.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "base/bytes.h"

namespace forager {

// Removes the padding that parsers allow. Other control bytes stay, so that a number in raw bytes is not read as text.
inline std::string_view TrimBlanks(std::string_view text) {
  const auto is_blank = [](char c) { return c == ' ' || c == '\t' || c == '\r' || c == '\n'; };
  while (!text.empty() && is_blank(text.front())) text.remove_prefix(1);
  while (!text.empty() && is_blank(text.back())) text.remove_suffix(1);
  return text;
}

// An optional sign and digits, perhaps with blanks around them. A fraction of zeros alone loses nothing and is
// accepted; any other fraction is cut off if `cut_fraction`, as CAST does, and otherwise refused.
std::optional<int64_t> ParseInteger(std::string_view text, bool cut_fraction = false);

// Java's syntax, with NaN and Infinity.
std::optional<double> ParseDouble(std::string_view text);
std::optional<float> ParseFloat(std::string_view text);

// The unscaled value, rounded half up to `scale`. Nothing if it has more than `precision` digits.
std::optional<Int128> ParseDecimal(std::string_view text, int precision, int scale);

// Days from 1970-01-01. Text after a blank or a T is ignored.
std::optional<int32_t> ParseDate(std::string_view text);

// Nanoseconds from 1970-01-01 00:00.
std::optional<Int128> ParseTimestamp(std::string_view text);

void AppendInteger(std::string& out, int64_t value);
// As Java prints them: 1.0, 2.687465320571E8.
void AppendDouble(std::string& out, double value);
void AppendFloat(std::string& out, float value);
// With all `scale` digits after the point.
void AppendDecimal(std::string& out, Int128 unscaled, int scale);
void AppendDate(std::string& out, int32_t days);
// With no trailing zeros in the fraction.
void AppendTimestamp(std::string& out, Int128 nanos);

// 10 to the power of 0 to 38.
Int128 PowerOfTen(int exponent);

// An unscaled value at another scale, rounded half up. Nothing if it then has more than `precision` digits.
std::optional<Int128> Rescale(Int128 unscaled, int from_scale, int precision, int scale);

constexpr int64_t kNanosPerMilli = 1'000'000;
constexpr int64_t kMillisPerDay = 86'400'000;
constexpr int64_t kNanosPerSecond = 1'000'000'000;
constexpr int64_t kNanosPerDay = 86'400 * kNanosPerSecond;

// 0000-01-01 and 9999-12-31: the days that text can hold.
constexpr int32_t kFirstDate = -719'528;
constexpr int32_t kLastDate = 2'932'896;

// Whether so many milliseconds since 1970 fall on one of those dates.
constexpr bool IsInCalendar(int64_t millis) {
  return millis >= kFirstDate * kMillisPerDay && millis < (kLastDate + 1) * kMillisPerDay;
}

// Division that rounds down, as times before 1970 need. `divisor` is positive.
template <typename T>
constexpr T FloorDivide(T value, int64_t divisor) {
  return value / divisor - (value % divisor < 0 ? 1 : 0);
}

// The first `length` code points of `text`.
std::string_view CutToLength(std::string_view text, size_t length);
size_t CountCodePoints(std::string_view text);

}  // namespace forager
