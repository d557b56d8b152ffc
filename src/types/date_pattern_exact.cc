// Reading by a pattern in the exact dialect.
#include <algorithm>
#include <chrono>

#include "types/date_pattern_parts.h"
#include "types/scalars.h"

namespace forager {
namespace {

namespace chrono = std::chrono;
using namespace date_parts;

constexpr std::string_view kUtcNames[] = {"UTC", "GMT", "Z"};

bool IsNumber(const Part& part) { return part.letter != 0 && !IsOffset(part) && NamesOf(part).empty(); }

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
      case 'L':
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

}  // namespace

std::optional<DatePattern::Parsed> DatePattern::ParseExactly(std::string_view text) const {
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

}  // namespace forager
