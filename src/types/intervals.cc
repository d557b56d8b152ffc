#include "types/intervals.h"

#include <fmt/format.h>

#include <iterator>

#include "base/text.h"
#include "types/split_nanos.h"
#include "types/text_cursor.h"

namespace forager {
namespace {

int TakeSign(TextCursor& in) { return !in.Take('+') && in.Take('-') ? -1 : 1; }

bool TakeUpTo(TextCursor& in, int64_t most, int64_t& number) { return in.TakeNumber(18, number) && number <= most; }

}  // namespace

std::optional<int32_t> ParseYearsAndMonths(std::string_view text) {
  TextCursor in{Trim(text)};
  const int sign = TakeSign(in);
  int64_t years = 0, months = 0;
  if (!TakeUpTo(in, INT32_MAX, years) || !in.Take('-') || !TakeUpTo(in, 11, months) || !in.rest.empty())
    return std::nullopt;
  return static_cast<int32_t>(sign * (years * 12 + months));
}

std::optional<Int128> ParseDaysAndTime(std::string_view text) {
  TextCursor in{Trim(text)};
  const int sign = TakeSign(in);
  int64_t days = 0, hours = 0, minutes = 0;
  if (!TakeUpTo(in, INT32_MAX, days) || !in.Take(' ') || !TakeUpTo(in, 23, hours) || !in.Take(':') ||
      !TakeUpTo(in, 59, minutes) || !in.Take(':'))
    return std::nullopt;
  const bool is_plain = in.rest.find_first_not_of("0123456789.") == std::string_view::npos &&
                        !in.rest.starts_with('.') && !in.rest.ends_with('.');
  const std::optional<Int128> seconds = is_plain ? ParseSeconds(in.rest) : std::nullopt;
  if (!seconds) return std::nullopt;
  return sign * (Int128{(days * 24 + hours) * 60 + minutes} * 60 * kNanosPerSecond + *seconds);
}

std::optional<Int128> ParseSeconds(std::string_view text) {
  constexpr int kSpareDigits = 19;  // keep the rounding away from the nanoseconds
  const std::optional<Int128> unscaled = ParseDecimal(text, 10 + 9 + kSpareDigits, 9 + kSpareDigits);
  if (!unscaled) return std::nullopt;
  const Int128 nanos = *unscaled / PowerOfTen(kSpareDigits);
  const Int128 seconds = nanos / kNanosPerSecond;
  return seconds == static_cast<int32_t>(seconds) ? std::optional(nanos) : std::nullopt;
}

void AppendYearsAndMonths(std::string& out, int32_t months) {
  fmt::format_to(std::back_inserter(out), "{}{}-{}", months < 0 ? "-" : "", std::abs(months / 12),
                 std::abs(months % 12));
}

void AppendDaysAndTime(std::string& out, Int128 nanos) {
  const auto [days, time] = SplitNanos(nanos < 0 ? -nanos : nanos, kNanosPerDay);
  const int64_t seconds = time / kNanosPerSecond;
  fmt::format_to(std::back_inserter(out), "{}{} {:02}:{:02}:{:02}.{:09}", nanos < 0 ? "-" : "", days, seconds / 3600,
                 seconds / 60 % 60, seconds % 60, time % kNanosPerSecond);
}

}  // namespace forager
