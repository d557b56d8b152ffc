// The parts of a date, a time or an interval. Text that is none of them gives NULL.
//
// As in Hive, year, month, day and weekofyear count in the hybrid calendar, and quarter does not.
#include "engine/functions/time/arguments.h"
#include "types/calendar.h"

namespace forager::engine {
namespace {

const Type kInt = {TypeKind::kInt};

// part(days or months)
template <typename Part>
Scalar OfInt(Call& call, Part part) {
  return ApplyToFirst(call, kInt, RowByRow([part](Vectors in, size_t row, Vector& out) {
                        Elements<int32_t>(out)[row] = static_cast<int32_t>(part(DaysAt(in[0], row)));
                      }));
}

template <typename Part>
Scalar OfDate(Call& call, Part part) {
  CastToDate(call, 0);
  return OfInt(call, part);
}

// part(whole seconds), which in an interval have its sign.
template <typename Part>
Scalar OfDaysAndTime(Call& call, Part part) {
  return ApplyToFirst(call, kInt, RowByRow([part](Vectors in, size_t row, Vector& out) {
                        Elements<int32_t>(out)[row] = static_cast<int32_t>(part(NanosAt(in[0], row) / kNanosPerSecond));
                      }));
}

bool IsOf(const Call& call, TypeKind kind) { return call.arguments[0].type.kind == kind; }

Scalar ToDate(Call& call) {
  TakeLeadingDate(call, 0);
  return std::move(call.arguments[0]);
}

Scalar Year(Call& call) {
  if (IsOf(call, TypeKind::kIntervalYearMonth)) return OfInt(call, [](int32_t months) { return months / 12; });
  return OfDate(call, [](int32_t days) { return ToCivil(days, Calendar::kHybrid).YearOfEra(); });
}

Scalar Quarter(Call& call) {
  return OfDate(call, [](int32_t days) { return (ToCivil(days).month + 2) / 3; });
}

Scalar Month(Call& call) {
  if (IsOf(call, TypeKind::kIntervalYearMonth)) return OfInt(call, [](int32_t months) { return months % 12; });
  return OfDate(call, [](int32_t days) { return ToCivil(days, Calendar::kHybrid).month; });
}

// Hive lets the two functions of weeks take a number, as text that is no date.
void TakeNumberAsText(Call& call) {
  if (call.arguments[0].type.IsNumeric()) call.arguments[0] = AsText(std::move(call.arguments[0]));
}

Scalar WeekOfYear(Call& call) {
  TakeNumberAsText(call);
  return OfDate(call, [](int32_t days) {
    const int64_t thursday = WeekdayOnOrBefore(days, kMonday) + 3;
    return WeekNumber(thursday, ToDays(ToCivil(thursday, Calendar::kHybrid).year, 1, 1, Calendar::kHybrid));
  });
}

Scalar Day(Call& call) {
  if (IsOf(call, TypeKind::kIntervalDayTime))
    return OfDaysAndTime(call, [](Int128 seconds) { return seconds / kSecondsPerDay; });
  return OfDate(call, [](int32_t days) { return ToCivil(days, Calendar::kHybrid).day; });
}

// Hive casts the argument of day, but not of its synonym.
Scalar DayOfMonth(Call& call) {
  if (call.arguments[0].type.IsText()) TakeLeadingDate(call, 0);
  return Day(call);
}

Scalar DayOfWeek(Call& call) {
  TakeNumberAsText(call);
  TakeLeadingDate(call, 0);
  return OfInt(call, [](int32_t days) { return Weekday(days) + 1; });
}

template <int kSeconds, int kPerNextUnit>
Scalar TimePart(Call& call) {
  if (IsOf(call, TypeKind::kIntervalDayTime))
    return OfDaysAndTime(call, [](Int128 seconds) { return seconds / kSeconds % kPerNextUnit; });
  CastToTimestamp(call, 0);
  return ApplyToFirst(call, kInt, RowByRow([](Vectors in, size_t row, Vector& out) {
                        const int64_t in_day = SplitNanos(NanosAt(in[0], row), kNanosPerDay).second;
                        Elements<int32_t>(out)[row] =
                            static_cast<int32_t>(in_day / kNanosPerSecond / kSeconds % kPerNextUnit);
                      }));
}

constexpr Function kFunctions[] = {
    {"to_date", "time", ToDate},          {"year", "date", Year},
    {"quarter", "date", Quarter},         {"month", "date", Month},
    {"weekofyear", "date", WeekOfYear},   {"day", "date", Day},
    {"dayofmonth", "date", DayOfMonth},   {"dayofweek", "date", DayOfWeek},
    {"hour", "time", TimePart<3600, 24>}, {"minute", "time", TimePart<60, 60>},
    {"second", "time", TimePart<1, 60>},
};

}  // namespace

std::span<const Function> DatePartFunctions() { return kFunctions; }

}  // namespace forager::engine
