#include "types/lenient_time.h"

#include <algorithm>
#include <string>

#include "base/text.h"
#include "types/calendar.h"
#include "types/java_zones.h"
#include "types/split_nanos.h"
#include "types/text_cursor.h"
#include "types/zones.h"

namespace forager {
namespace {

constexpr size_t kNanoDigits = 9;
constexpr std::string_view kDateShape = "0000-00-00";

// As java.time reads a field, with perhaps a minus sign.
[[gnu::always_inline]] inline bool TakeField(TextCursor& in, size_t most_digits, int64_t& field) {
  const bool negative = in.Take('-');
  if (!in.TakeNumber(most_digits, field)) return false;
  if (negative) field = -field;
  return !negative || field != 0;
}

[[gnu::always_inline]] inline std::optional<int32_t> TakeDate(TextCursor& in) {
  int64_t year = 0, month = 0, day = 0;
  if (!TakeField(in, 10, year) || !in.Take('-') || !TakeField(in, 2, month) || !in.Take('-') || !TakeField(in, 2, day))
    return std::nullopt;
  const int64_t days = ToDays(year, month, day);
  return days == static_cast<int32_t>(days) ? std::optional(static_cast<int32_t>(days)) : std::nullopt;
}

// Nanoseconds from H:m:s[.f].
[[gnu::always_inline]] inline std::optional<int64_t> TakeTime(TextCursor& in) {
  int64_t hour = 0, minute = 0, second = 0, nanos = 0;
  if (!TakeField(in, 2, hour) || !in.Take(':') || !TakeField(in, 2, minute) || !in.Take(':') ||
      !TakeField(in, 2, second))
    return std::nullopt;
  if (in.Take('.')) {
    const size_t before = in.rest.size();
    if (!in.TakeNumber(kNanoDigits, nanos)) return std::nullopt;
    for (size_t digits = before - in.rest.size(); digits < kNanoDigits; ++digits) nanos *= 10;
  }
  return ((hour * 60 + minute) * 60 + second) * kNanosPerSecond + nanos;
}

std::optional<Int128> ReadPlain(std::string_view text) {
  TextCursor in{text};
  const std::optional<int32_t> days = TakeDate(in);
  const std::optional<int64_t> time = in.Take(' ') ? TakeTime(in) : 0;
  if (!days || !time || !in.rest.empty()) return std::nullopt;
  return Int128{*days} * kNanosPerDay + *time;
}

// In `shape`, 0 stands for any digit.
bool StartsLike(std::string_view text, std::string_view shape) {
  return text.size() >= shape.size() &&
         std::ranges::equal(text.substr(0, shape.size()), shape,
                            [](char c, char wanted) { return wanted == '0' ? TextCursor::IsDigit(c) : c == wanted; });
}

bool IsLike(std::string_view text, std::string_view shape) {
  return text.size() == shape.size() && StartsLike(text, shape);
}

std::optional<Int128> ReadIso(std::string_view text) {
  if (StartsLike(text, "0000-00-00t")) return ReadIso(ToUpper(text));
  if (IsLike(text, "0000-00-00T00:00:00.")) text.remove_suffix(1);
  const bool fits = IsLike(text, "0000-00-00T00:00") || StartsLike(text, "0000-00-00T00:00:00");
  return fits ? ParseTimestamp(text) : std::nullopt;
}

// Z, a region, or +H:mm[:ss], perhaps after UT, UTC or GMT.
std::optional<absl::TimeZone> ReadZone(std::string_view text) {
  if (text == "Z" || text == "UT") return absl::UTCTimeZone();
  TextCursor in{text};
  for (const std::string_view prefix : {"UTC", "GMT", "UT"}) {
    if (in.Take(prefix)) break;
  }
  if (!in.Take('+') && !in.Take('-')) return FindRegion(text);
  const auto is_like = [&](std::string_view shape) { return IsLike(in.rest, shape); };
  const bool fits = is_like("00:00") || is_like("0:00") || is_like("00:00:00") || is_like("0:00:00");
  int64_t hours = 0, minutes = 0;
  if (!fits || !in.TakeNumber(2, hours) || !in.Take(':') || !in.TakeNumber(2, minutes)) return std::nullopt;
  // Which offset it is does not matter.
  return minutes < 60 && hours * 60 + minutes <= 18 * 60 ? std::optional(absl::UTCTimeZone()) : std::nullopt;
}

// Here a 31st that the month lacks is its last day, and a time that the zone's clocks skip moves on.
std::optional<Int128> ReadZoned(std::string_view text) {
  if (!StartsLike(text, kDateShape)) return std::nullopt;
  const auto number = [&](size_t offset, size_t size) { return *ParseInteger(text.substr(offset, size)); };
  TextCursor in{text.substr(kDateShape.size())};
  std::optional<int64_t> time = 0;
  if (StartsLike(in.rest, " 00:00:00")) {
    in.Take(' ');
    time = TakeTime(in);
    if (!time || *time > kNanosPerDay || number(14, 2) > 59 || number(17, 2) > 59) return std::nullopt;
  }
  in.Take(' ');
  const std::optional<absl::TimeZone> zone = ReadZone(in.rest);
  const int64_t year = number(0, 4), month = number(5, 2), day = number(8, 2);
  if (!zone || year < 1 || month < 1 || month > 12 || day < 1 || day > 31) return std::nullopt;
  const int64_t days = ToDays(year, month, std::min<int64_t>(day, LastDayOfMonth(year, month)));
  return ToWallClock(ToInstant(Int128{days} * kNanosPerDay + *time, *zone), *zone);
}

// Drops whatever lies between the ninth character after the first point and the second blank.
std::string_view CutFraction(std::string_view text, std::string& spare) {
  const size_t point = text.find('.');
  if (point == std::string_view::npos) return text;
  const size_t blank = text.find(' ');
  const size_t end = blank == std::string_view::npos ? text.size() : std::min(text.find(' ', blank + 1), text.size());
  if (end <= point + 1 + kNanoDigits) return text;
  if (end == text.size()) return text.substr(0, point + 1 + kNanoDigits);
  return spare.append(text.substr(0, point + 1 + kNanoDigits)).append(text.substr(end));
}

}  // namespace

std::optional<int32_t> ReadLeadingDate(std::string_view text) {
  TextCursor in{Trim(text)};
  const std::optional<int32_t> days = TakeDate(in);
  return in.rest.empty() || in.Take(' ') ? days : std::nullopt;
}

std::optional<Int128> CastTextToTimestamp(std::string_view text) {
  if (const std::optional<Int128> nanos = ReadPlain(text)) return nanos;
  std::string spare;
  text = CutFraction(Trim(text), spare);
  for (const auto read : {ReadIso, ReadPlain, ReadZoned}) {
    if (const std::optional<Int128> nanos = read(text)) return nanos;
  }
  const std::optional<int32_t> days = ReadLeadingDate(text);
  return days ? std::optional(Int128{*days} * kNanosPerDay) : std::nullopt;
}

std::optional<int32_t> CastTextToDate(std::string_view text) {
  if (const std::optional<int32_t> days = ReadLeadingDate(text)) return days;
  const std::optional<Int128> nanos = CastTextToTimestamp(text);
  return nanos ? std::optional(static_cast<int32_t>(SplitNanos(*nanos, kNanosPerDay).first)) : std::nullopt;
}

}  // namespace forager
