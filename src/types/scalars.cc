#include "types/scalars.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <chrono>
#include <cmath>
#include <cstdlib>
#include <limits>

namespace forager {
namespace {

constexpr auto kPowersOfTen = [] {
  std::array<Int128, 39> powers{1};
  for (size_t i = 1; i < powers.size(); ++i) powers[i] = powers[i - 1] * 10;
  return powers;
}();

bool IsDigit(char c) { return c >= '0' && c <= '9'; }

// Each of these takes something from the front of `text`.

bool Take(std::string_view& text, char c) {
  if (!text.starts_with(c)) return false;
  text.remove_prefix(1);
  return true;
}

bool TakeMinus(std::string_view& text) { return !Take(text, '+') && Take(text, '-'); }

std::string_view TakeDigits(std::string_view& text) {
  size_t size = 0;
  while (size < text.size() && IsDigit(text[size])) ++size;
  const std::string_view digits(text.data(), size);
  text.remove_prefix(size);
  return digits;
}

// -1 unless there are from `least` to `most` digits.
int TakeNumber(std::string_view& text, size_t least, size_t most) {
  size_t size = 0;
  int number = 0;
  for (; size < std::min(most, text.size()) && IsDigit(text[size]); ++size) number = number * 10 + (text[size] - '0');
  text.remove_prefix(size);
  return size >= least ? number : -1;
}

[[gnu::always_inline]] inline std::optional<int32_t> TakeDate(std::string_view& text) {
  const int year = TakeNumber(text, 4, 4);
  const int month = Take(text, '-') ? TakeNumber(text, 1, 2) : -1;
  const int day = Take(text, '-') ? TakeNumber(text, 1, 2) : -1;
  const auto date = std::chrono::year(year) / month / day;
  if (year < 0 || month < 0 || day < 0 || !date.ok()) return std::nullopt;
  return static_cast<int32_t>(std::chrono::sys_days(date).time_since_epoch().count());
}

// Nanoseconds from H:m[:s[.f]].
[[gnu::always_inline]] inline std::optional<int64_t> TakeTime(std::string_view& text) {
  const int hour = TakeNumber(text, 1, 2);
  const int minute = Take(text, ':') ? TakeNumber(text, 1, 2) : -1;
  const bool has_second = Take(text, ':');
  const int second = has_second ? TakeNumber(text, 1, 2) : 0;
  if (hour < 0 || hour > 23 || minute < 0 || minute > 59 || second < 0 || second > 59) return std::nullopt;
  const int64_t nanos = ((hour * 60 + minute) * 60 + second) * kNanosPerSecond;
  if (!has_second || !Take(text, '.')) return nanos;
  const size_t size = text.size();
  const int fraction = TakeNumber(text, 1, 9);
  if (fraction < 0) return std::nullopt;
  return nanos + fraction * static_cast<int64_t>(kPowersOfTen[9 - (size - text.size())]);
}

template <typename T>
std::optional<T> ParseFloating(std::string_view text) {
  text = TrimBlanks(text);
  const T sign = TakeMinus(text) ? -1 : 1;
  if (text.empty() || !(IsDigit(text.front()) || text.front() == '.')) {
    if (text == "NaN") return std::numeric_limits<T>::quiet_NaN();
    return text == "Infinity" ? std::optional(sign * std::numeric_limits<T>::infinity()) : std::nullopt;
  }
  if (const char last = static_cast<char>(text.back() | 0x20); last == 'f' || last == 'd') text.remove_suffix(1);
  const bool hex = text.size() > 2 && text[0] == '0' && (text[1] | 0x20) == 'x' && text[2] != '-' &&
                   text.find_first_of("pP") != std::string_view::npos;
  T value = 0;
  const auto [end, error] = std::from_chars(text.begin() + (hex ? 2 : 0), text.end(), value,
                                            hex ? std::chars_format::hex : std::chars_format::general);
  if (end != text.end() || error == std::errc::invalid_argument) return std::nullopt;
  // Java goes to infinity or zero, and from_chars does not say which.
  if (error == std::errc::result_out_of_range) value = static_cast<T>(std::strtod(std::string(text).c_str(), nullptr));
  return sign * value;
}

// Writes `value` as exactly `width` digits, and returns their end.
char* StoreDigits(char* to, uint64_t value, int width) {
  for (int i = width - 1; i >= 0; --i, value /= 10) to[i] = static_cast<char>('0' + value % 10);
  return to + width;
}

bool StartsCodePoint(char c) { return (c & 0xC0) != 0x80; }

}  // namespace

std::optional<int64_t> ParseInteger(std::string_view text, bool cut_fraction) {
  text = TrimBlanks(text);
  const bool negative = TakeMinus(text);
  size_t digits = 0;
  uint64_t magnitude = 0;
  for (; digits < text.size() && IsDigit(text[digits]); ++digits) {
    if (magnitude > uint64_t{INT64_MAX} / 10) return std::nullopt;
    magnitude = magnitude * 10 + (text[digits] - '0');
  }
  text.remove_prefix(digits);
  if (Take(text, '.')) {
    const std::string_view fraction = TakeDigits(text);
    if (!cut_fraction && fraction.find_first_not_of('0') != std::string_view::npos) return std::nullopt;
    digits += fraction.size();
  }
  if (digits == 0 || !text.empty() || magnitude > uint64_t{INT64_MAX} + (negative ? 1 : 0)) return std::nullopt;
  return static_cast<int64_t>(negative ? 0 - magnitude : magnitude);
}

std::optional<double> ParseDouble(std::string_view text) { return ParseFloating<double>(text); }
std::optional<float> ParseFloat(std::string_view text) { return ParseFloating<float>(text); }

std::optional<Int128> ParseDecimal(std::string_view text, int precision, int scale) {
  text = TrimBlanks(text);
  const bool negative = TakeMinus(text);
  const std::string_view whole = TakeDigits(text);
  const std::string_view fraction = Take(text, '.') ? TakeDigits(text) : std::string_view();
  int exponent = 0;
  if (Take(text, 'e') || Take(text, 'E')) {
    const bool down = TakeMinus(text);
    exponent = TakeNumber(text, 1, 4);
    if (exponent < 0) return std::nullopt;
    if (down) exponent = -exponent;
  }
  if (!text.empty() || (whole.empty() && fraction.empty())) return std::nullopt;

  const auto digit = [&](size_t i) {
    if (i < whole.size()) return whole[i] - '0';
    return i - whole.size() < fraction.size() ? fraction[i - whole.size()] - '0' : 0;
  };
  const int64_t kept = std::ssize(whole) + exponent + scale;
  Int128 value = 0;
  for (int64_t i = 0; i < kept; ++i) {
    if (value >= kPowersOfTen[precision - 1]) return std::nullopt;
    value = value * 10 + digit(i);
  }
  if (kept >= 0 && digit(kept) >= 5 && ++value == kPowersOfTen[precision]) return std::nullopt;
  return negative ? -value : value;
}

std::optional<int32_t> ParseDate(std::string_view text) {
  text = TrimBlanks(text);
  const std::optional<int32_t> days = TakeDate(text);
  return text.empty() || text.front() == ' ' || text.front() == 'T' ? days : std::nullopt;
}

std::optional<Int128> ParseTimestamp(std::string_view text) {
  text = TrimBlanks(text);
  const std::optional<int32_t> days = TakeDate(text);
  const std::optional<int64_t> time = Take(text, ' ') || Take(text, 'T') ? TakeTime(text) : 0;
  if (!days || !time || !text.empty()) return std::nullopt;
  return Int128{*days} * kNanosPerDay + *time;
}

void AppendInteger(std::string& out, int64_t value) {
  std::array<char, 24> text;
  out.append(text.data(), std::to_chars(text.begin(), text.end(), value).ptr - text.data());
}

void AppendDecimal(std::string& out, Int128 unscaled, int scale) {
  std::array<char, 48> text;
  char* start = text.end();
  int written = 0;
  const auto put = [&](uint64_t digit) {
    *--start = static_cast<char>('0' + digit);
    if (++written == scale) *--start = '.';
  };
  Int128 high = unscaled < 0 ? -unscaled : unscaled;
  for (; high > Int128{UINT64_MAX}; high /= kPowersOfTen[19]) {
    auto low = static_cast<uint64_t>(high % kPowersOfTen[19]);
    for (int i = 0; i < 19; ++i, low /= 10) put(low % 10);
  }
  for (auto rest = static_cast<uint64_t>(high); rest > 0 || written <= scale; rest /= 10) put(rest % 10);
  if (unscaled < 0) *--start = '-';
  out.append(start, text.end() - start);
}

void AppendDate(std::string& out, int32_t days) {
  // The calendar repeats every 400 years, and std::chrono's years have 16 bits.
  constexpr int32_t kDaysPerEra = 146'097;
  const std::chrono::year_month_day date(std::chrono::sys_days(std::chrono::days(days % kDaysPerEra)));
  int year = static_cast<int>(date.year()) + days / kDaysPerEra * 400;
  if (year < 0) year = 1 - year;  // Hive prints a year BC with no era
  if (year > 9999) AppendInteger(out.append("+"), year / 10'000);
  std::array<char, 11> text{"0000-00-00"};
  StoreDigits(&text[0], year, 4);
  StoreDigits(&text[5], static_cast<unsigned>(date.month()), 2);
  StoreDigits(&text[8], static_cast<unsigned>(date.day()), 2);
  out.append(text.data(), 10);
}

void AppendTimestamp(std::string& out, Int128 nanos) {
  const auto narrow = static_cast<int64_t>(nanos);
  const Int128 days = narrow == nanos ? FloorDivide(narrow, kNanosPerDay) : FloorDivide(nanos, kNanosPerDay);
  AppendDate(out, static_cast<int32_t>(days));
  const auto time = static_cast<int64_t>(nanos - days * kNanosPerDay);
  const int64_t seconds = time / kNanosPerSecond;
  std::array<char, 20> text{" 00:00:00.000000000"};
  StoreDigits(&text[1], seconds / 3600, 2);
  StoreDigits(&text[4], seconds / 60 % 60, 2);
  StoreDigits(&text[7], seconds % 60, 2);
  const char* end = &text[9];
  if (const int64_t fraction = time % kNanosPerSecond; fraction != 0) {
    for (end = StoreDigits(&text[10], fraction, 9); end[-1] == '0';) --end;
  }
  out.append(text.data(), end - text.data());
}

Int128 PowerOfTen(int exponent) { return kPowersOfTen.at(exponent); }

std::optional<Int128> Rescale(Int128 unscaled, int from_scale, int precision, int scale) {
  constexpr int kMostDigits = kPowersOfTen.size() - 1;
  const int64_t shift = int64_t{scale} - from_scale;
  if (unscaled == 0 || shift < -kMostDigits) return 0;
  Int128 value = 0;
  if (shift < 0) {
    const Int128 unit = kPowersOfTen[-shift];
    value = unscaled / unit + unscaled % unit / (unit / 2);
  } else if (shift > kMostDigits || __builtin_mul_overflow(unscaled, kPowersOfTen[shift], &value)) {
    return std::nullopt;
  }
  return value > -kPowersOfTen[precision] && value < kPowersOfTen[precision] ? std::optional(value) : std::nullopt;
}

std::string_view CutToLength(std::string_view text, size_t length) {
  if (text.size() <= length) return text;
  for (size_t i = 0; i < text.size(); ++i) {
    if (StartsCodePoint(text[i]) && length-- == 0) return text.substr(0, i);
  }
  return text;
}

size_t CountCodePoints(std::string_view text) { return std::ranges::count_if(text, StartsCodePoint); }

}  // namespace forager
