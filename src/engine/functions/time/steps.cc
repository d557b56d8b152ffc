// Steps along the calendar, and the distances between dates.
#include "base/error.h"
#include "base/text.h"
#include "engine/functions/time/arguments.h"
#include "types/calendar.h"
#include "types/date_pattern_parts.h"

namespace forager::engine {
namespace {

const Type kString = {TypeKind::kString};

bool IsLastDay(const CivilDate& date) {
  return date.day >= 28 && date.day == LastDayOfMonth(date.year, date.month, Calendar::kHybrid);
}

// compute(first, second) on two arguments that INTs hold. It wraps.
template <typename Compute>
Scalar OnDays(Call& call, TypeKind kind, Compute compute) {
  return Apply(call.name, {kind}, std::move(call.arguments), RowByRow([compute](Vectors in, size_t row, Vector& out) {
                 Elements<int32_t>(out)[row] = static_cast<int32_t>(compute(DaysAt(in[0], row), DaysAt(in[1], row)));
               }));
}

template <typename Compute>
Scalar StepDays(Call& call) {
  TakeLeadingDate(call, 0);
  CastToInteger(call, 1, TypeKind::kInt);
  return OnDays(call, TypeKind::kDate, Compute());
}

Scalar DaysBetween(Call& call) {
  CastToDate(call, 0);
  CastToDate(call, 1);
  return OnDays(call, TypeKind::kInt, std::minus<int64_t>());
}

// The last day of a month gives the last day of another.
Scalar StepMonths(Call& call) {
  CastToTimestamp(call, 0);
  CastToInteger(call, 1, TypeKind::kInt);
  if (call.arguments.size() == 3 && call.arguments[2].IsNull()) call.arguments.pop_back();
  if (call.arguments.size() == 2) call.arguments.push_back(Literal(kString, std::string("yyyy-MM-dd")));
  return ApplyPrepared(call, kString, HivePattern, [](const DatePattern& pattern, Vectors in, size_t row, Vector& out) {
    const auto [days, time] = SplitNanos(NanosAt(in[0], row), kNanosPerDay);
    CivilDate date = ToCivil(days, Calendar::kHybrid);
    if (IsLastDay(date)) date.day = 31;
    date = AddMonths(date, Elements<int32_t>(in[1])[row], Calendar::kHybrid);
    StorePrinted(out, row, pattern,
                 Int128{ToDays(date.year, date.month, date.day, Calendar::kHybrid)} * kNanosPerDay + time);
  });
}

// Part of a month counts in months of 31 days.
double MonthsBetween(Int128 end, Int128 start, bool rounded) {
  const auto [end_days, end_time] = SplitNanos(end, kNanosPerDay);
  const auto [start_days, start_time] = SplitNanos(start, kNanosPerDay);
  const CivilDate a = ToCivil(end_days, Calendar::kHybrid);
  const CivilDate b = ToCivil(start_days, Calendar::kHybrid);
  const int64_t months = (a.YearOfEra() - b.YearOfEra()) * 12 + a.month - b.month;
  if (a.day == b.day || (IsLastDay(a) && IsLastDay(b))) return static_cast<double>(months);
  constexpr int64_t kSecondsPerMonth = 31 * kSecondsPerDay;
  const int64_t seconds = (a.day - b.day) * kSecondsPerDay + end_time / kNanosPerSecond - start_time / kNanosPerSecond;
  if (!rounded) return static_cast<double>(months) + static_cast<double>(seconds) / kSecondsPerMonth;
  constexpr int64_t kUnits = 100'000'000;
  const int64_t units = months * kUnits + FloorDivide(seconds * kUnits + kSecondsPerMonth / 2, kSecondsPerMonth);
  return static_cast<double>(units) / kUnits;
}

Scalar MonthsBetween(Call& call) {
  CastToTimestamp(call, 0);
  CastToTimestamp(call, 1);
  // Hive heeds only a literal.
  const bool rounded = call.arguments.size() == 2 || AsCondition(call.arguments[2]).value != Constant(Int128{0});
  call.arguments.resize(2);
  return Apply(rounded ? call.name : "unrounded_months_between", {TypeKind::kDouble}, std::move(call.arguments),
               RowByRow([rounded](Vectors in, size_t row, Vector& out) {
                 Elements<double>(out)[row] = MonthsBetween(NanosAt(in[0], row), NanosAt(in[1], row), rounded);
               }));
}

Scalar LastDay(Call& call) {
  TakeLeadingDate(call, 0);
  return ApplyToFirst(call, kString, RowByRow([](Vectors in, size_t row, Vector& out) {
                        const CivilDate date = ToCivil(DaysAt(in[0], row));
                        StoreDateText(out, row, ToDays(date.year, date.month + 1, 0));
                      }));
}

// By its name, or the first two or three letters of that.
std::optional<int> FindWeekday(std::string_view text) {
  for (int weekday = 0; const std::string_view name : date_parts::kWeekdays) {
    if (EqualsIgnoreCase(text, text.size() == 2 || text.size() == 3 ? name.substr(0, text.size()) : name))
      return weekday;
    ++weekday;
  }
  return std::nullopt;
}

Scalar NextDay(Call& call) {
  TakeLeadingDate(call, 0);
  return ApplyPrepared(call, kString, FindWeekday, [](std::optional<int> weekday, Vectors in, size_t row, Vector& out) {
    weekday ? StoreDateText(out, row, WeekdayOnOrBefore(DaysAt(in[0], row), *weekday) + 7) : SetNull(out, row);
  });
}

// The value whose year, month and day are those that the hybrid calendar gives this one.
Scalar InHybridCalendar(Call& call) {
  const Type type = call.arguments[0].type;
  if (!type.IsTime()) Fail("{} takes a DATE or a TIMESTAMP, not {}", call.name, ToUpper(type.Name()));
  const int64_t per_day = type.kind == TypeKind::kDate ? 1 : kNanosPerDay;
  return ApplyToFirst(call, type, RowByRow([per_day](Vectors in, size_t row, Vector& out) {
                        const auto [days, time] = SplitNanos(LoadInteger(in[0], row), per_day);
                        const CivilDate date = ToCivil(days, Calendar::kHybrid);
                        StoreInteger(out, row, Int128{ToDays(date.YearOfEra(), date.month, date.day)} * per_day + time);
                      }));
}

constexpr Function kFunctions[] = {
    {"date_add", "date, days", StepDays<std::plus<int64_t>>},
    {"date_sub", "date, days", StepDays<std::minus<int64_t>>},
    {"datediff", "end, start", DaysBetween},
    {"add_months", "time, months, [pattern]", StepMonths},
    {"months_between", "end, start, [rounded]", MonthsBetween},
    {"last_day", "date", LastDay},
    {"next_day", "date, weekday", NextDay},
    {"datetime_legacy_hybrid_calendar", "time", InHybridCalendar},
};

}  // namespace

std::span<const Function> DateStepFunctions() { return kFunctions; }

}  // namespace forager::engine
