#include "types/date_pattern.h"

#include <algorithm>
#include <array>
#include <chrono>
#include <span>

#include "base/error.h"
#include "base/text.h"
#include "types/scalars.h"

namespace forager {
namespace {

namespace chrono = std::chrono;
using Part = DatePattern::Part;
using Names = std::span<const std::string_view>;

constexpr std::array<std::string_view, 12> kMonths = {"January",   "February", "March",    "April",
                                                      "May",       "June",     "July",     "August",
                                                      "September", "October",  "November", "December"};
constexpr std::array<std::string_view, 7> kWeekdays = {"Sunday",   "Monday", "Tuesday", "Wednesday",
                                                       "Thursday", "Friday", "Saturday"};
constexpr std::array<std::string_view, 2> kHalves = {"AM", "PM"};
constexpr std::array<std::string_view, 2> kEras = {"BC", "AD"};
constexpr std::array<std::string_view, 3> kUtcNames = {"UTC", "GMT", "Z"};

bool IsOffset(const Part& part) { return part.letter == 'Z' || part.letter == 'X' || part.letter == 'z'; }

// The words that a field is shown in; none for a number.
Names NamesOf(const Part& part) {
  if (part.letter == 'M' && part.width >= 3) return kMonths;
  if (part.letter == 'E') return kWeekdays;
  if (part.letter == 'a') return kHalves;
  return part.letter == 'G' ? kEras : Names();
}

bool IsNumber(const Part& part) { return part.letter != 0 && !IsOffset(part) && NamesOf(part).empty(); }

std::optional<int> TakeName(std::string_view& text, Names names) {
  for (size_t i = 0; i < names.size(); ++i) {
    for (const std::string_view name : {names[i], names[i].substr(0, 3)}) {
      if (!EqualsIgnoreCase(text.substr(0, name.size()), name)) continue;
      text.remove_prefix(name.size());
      return static_cast<int>(i);
    }
  }
  return std::nullopt;
}

std::optional<int> TakeNumber(std::string_view& text, size_t most) {
  const size_t size = std::min({text.find_first_not_of("0123456789"), text.size(), most, size_t{9}});
  const std::optional<int64_t> number = ParseInteger(text.substr(0, size));
  text.remove_prefix(size);
  return number;
}

// Z, UTC, GMT+8, -08, +0530 or +05:30.
std::optional<int> TakeOffset(std::string_view& text) {
  const bool named = TakeName(text, kUtcNames).has_value();
  if (!text.starts_with('+') && !text.starts_with('-')) return named ? std::optional(0) : std::nullopt;
  const int sign = text.front() == '-' ? -1 : 1;
  text.remove_prefix(1);
  const std::optional<int> hours = TakeNumber(text, 2);
  if (text.starts_with(':')) text.remove_prefix(1);
  const int minutes = TakeNumber(text, 2).value_or(0);
  return hours && *hours < 24 && minutes < 60 ? std::optional(sign * (*hours * 60 + minutes) * 60) : std::nullopt;
}

// As in Java, a year of two digits lies in the 80 years before now or the 20 after.
int WidenYear(int year) {
  const chrono::year_month_day today(chrono::floor<chrono::days>(chrono::system_clock::now()));
  const int first = static_cast<int>(today.year()) - 80;
  return first + (year + 100 - first % 100) % 100;
}

struct Fields {
  // False if the value is out of range.
  bool Set(const Part& part, int value, size_t digits) {
    const auto set = [&](int& field, int least, int most, int cycle = INT32_MAX) {
      field = value % cycle;
      return value >= least && value <= most;
    };
    switch (part.letter) {
      case 'y':
      case 'Y':
        if (part.width <= 2 && digits == 2) value = WidenYear(value);
        return set(year, 0, 9999);
      case 'M':
        if (!IsNumber(part)) ++value;
        return set(month, 1, 12);
      case 'd':
        return set(day, 1, 31);
      case 'D':
        return set(day_of_year, 1, 366);
      case 'H':
        return set(hour, 0, 23);
      case 'k':
        return set(hour, 1, 24, 24);
      case 'K':
        return set(hour, 0, 11);
      case 'h':
        return set(hour, 1, 12, 12);
      case 'a':
        return set(half, 0, 1);
      case 'm':
        return set(minute, 0, 59);
      case 's':
        return set(second, 0, 59);
      case 'S':
        nanos = value * static_cast<int>(PowerOfTen(9 - static_cast<int>(digits)));
        return true;
      default:
        return part.letter != 'G' || value == 1;
    }
  }

  std::optional<Int128> Nanos() const {
    chrono::year_month_day date = chrono::year(year) / month / day;
    if (day_of_year > 0) date = chrono::sys_days(chrono::year(year) / 1 / 1) + chrono::days(day_of_year - 1);
    if (!date.ok() || date.year() != chrono::year(year)) return std::nullopt;
    const int64_t seconds = ((hour < 12 ? hour + 12 * half : hour) * 60 + minute) * 60 + second;
    return Int128{chrono::sys_days(date).time_since_epoch().count()} * kNanosPerDay + seconds * kNanosPerSecond + nanos;
  }

  int year = 1970, month = 1, day = 1, day_of_year = 0, half = 0, hour = 0, minute = 0, second = 0, nanos = 0;
};

int DayOfYear(chrono::sys_days day) {
  return static_cast<int>((day - chrono::sys_days(chrono::year_month_day(day).year() / 1 / 1)).count()) + 1;
}

// The number that a field shows, or the index of its name.
int FieldValue(const Part& part, chrono::sys_days day, int seconds) {
  const chrono::year_month_day date(day);
  const int day_of_month = static_cast<int>(static_cast<unsigned>(date.day()));
  const int weekday = static_cast<int>(chrono::weekday(day).c_encoding());
  const chrono::sys_days saturday = day + chrono::days(6 - weekday);
  const int hour = seconds / 3600;
  switch (part.letter) {
    case 'G':
      return date.year() > chrono::year(0) ? 1 : 0;
    case 'y':
    case 'Y': {
      const auto year = static_cast<int>(chrono::year_month_day(part.letter == 'y' ? day : saturday).year());
      return (year > 0 ? year : 1 - year) % (part.width == 2 ? 100 : INT32_MAX);
    }
    case 'M':
      return static_cast<int>(static_cast<unsigned>(date.month())) - (IsNumber(part) ? 0 : 1);
    case 'd':
      return day_of_month;
    case 'D':
      return DayOfYear(day);
    case 'w':
      return (DayOfYear(saturday) + 6) / 7;
    case 'W':
      return (day_of_month + 12 - weekday) / 7;
    case 'F':
      return (day_of_month + 6) / 7;
    case 'E':
      return weekday;
    case 'u':
      return (weekday + 6) % 7 + 1;
    case 'a':
      return hour / 12;
    case 'H':
      return hour;
    case 'k':
      return (hour + 23) % 24 + 1;
    case 'K':
      return hour % 12;
    case 'h':
      return (hour + 11) % 12 + 1;
    case 'm':
      return seconds / 60 % 60;
    default:
      return seconds % 60;
  }
}

void AppendPadded(std::string& out, int number, int width) {
  const fmt::format_int digits(number);
  out.append(std::max(width - static_cast<int>(digits.size()), 0), '0').append(digits.data(), digits.size());
}

void AppendOffset(std::string& out, const Part& part, int seconds) {
  if (part.letter == 'z') out.append(seconds == 0 ? "UTC" : "GMT");
  if (part.letter == 'X' && seconds == 0) out.push_back('Z');
  if (part.letter != 'Z' && seconds == 0) return;
  out.push_back(seconds < 0 ? '-' : '+');
  AppendPadded(out, std::abs(seconds) / 3600, 2);
  if (part.letter == 'z' || (part.letter == 'X' && part.width >= 3)) out.push_back(':');
  if (part.letter != 'X' || part.width > 1) AppendPadded(out, std::abs(seconds) / 60 % 60, 2);
}

}  // namespace

DatePattern::DatePattern(std::string_view pattern) {
  bool quoted = false;
  for (size_t i = 0; i < pattern.size(); ++i) {
    const char c = pattern[i];
    if (pattern.substr(i).starts_with("''")) {
      parts_.push_back({.literal = {pattern[++i]}});
    } else if (c == '\'') {
      quoted = !quoted;
    } else if (quoted || (c | 0x20) < 'a' || (c | 0x20) > 'z') {
      parts_.push_back({.literal = {c}});
    } else if (std::string_view("GyYMLwWDdFEuaHkKhmsSzZX").find(c) == std::string_view::npos) {
      Fail("the date pattern {} has the unknown letter {}; put plain text in single quotes", Quote(pattern), c);
    } else if (i > 0 && pattern[i - 1] == c) {
      ++parts_.back().width;
    } else {
      parts_.push_back({.letter = c == 'L' ? 'M' : c, .width = 1});
    }
  }
  if (quoted) Fail("the date pattern {} has a quote that does not close", Quote(pattern));
}

std::optional<DatePattern::Parsed> DatePattern::Parse(std::string_view text) const {
  Parsed parsed;
  Fields fields;
  std::string_view rest = text;
  for (size_t i = 0; i < parts_.size(); ++i) {
    const Part& part = parts_[i];
    if (part.letter == 0) {
      if (!rest.starts_with(part.literal)) return std::nullopt;
      rest.remove_prefix(part.literal.size());
    } else if (IsOffset(part)) {
      parsed.offset_seconds = TakeOffset(rest);
      if (!parsed.offset_seconds) return std::nullopt;
    } else {
      // Only its width tells where a number ends if another follows at once.
      const size_t most = i + 1 < parts_.size() && IsNumber(parts_[i + 1]) ? part.width : SIZE_MAX;
      const size_t before = rest.size();
      const std::optional<int> value = IsNumber(part) ? TakeNumber(rest, most) : TakeName(rest, NamesOf(part));
      if (!value || !fields.Set(part, *value, before - rest.size())) return std::nullopt;
    }
  }
  const std::optional<Int128> nanos = fields.Nanos();
  if (!nanos) return std::nullopt;
  parsed.nanos = *nanos;
  parsed.size = text.size() - rest.size();
  return parsed;
}

void DatePattern::Append(std::string& out, Int128 nanos, int offset_seconds) const {
  const auto days = static_cast<int32_t>(FloorDivide(nanos, kNanosPerDay));
  const auto time = static_cast<int64_t>(nanos - Int128{days} * kNanosPerDay);
  for (const Part& part : parts_) {
    if (part.letter == 0) {
      out.append(part.literal);
    } else if (IsOffset(part)) {
      AppendOffset(out, part, offset_seconds);
    } else if (part.letter == 'S') {
      const size_t start = out.size();
      AppendPadded(out, static_cast<int>(time % kNanosPerSecond), 9);
      out.resize(start + part.width, '0');
    } else {
      const int value =
          FieldValue(part, chrono::sys_days(chrono::days(days)), static_cast<int>(time / kNanosPerSecond));
      if (IsNumber(part)) {
        AppendPadded(out, value, part.width);
      } else {
        out.append(NamesOf(part)[value].substr(0, part.width >= 4 ? std::string_view::npos : 3));
      }
    }
  }
}

}  // namespace forager
