// Intervals, and sums and differences of times.
#include "engine/functions/time/intervals.h"

#include "base/error.h"
#include "base/text.h"
#include "engine/functions/time/arguments.h"
#include "types/calendar.h"
#include "types/intervals.h"

namespace forager::engine {
namespace {

const Type kYearMonth = {TypeKind::kIntervalYearMonth};
const Type kDayTime = {TypeKind::kIntervalDayTime};
const Type kTimestamp = {TypeKind::kTimestamp};

template <int64_t kSize>
std::optional<Int128> ParseCount(std::string_view text) {
  const std::optional<int64_t> count = ParseInteger(text);
  if (!count || *count != static_cast<int32_t>(*count)) return std::nullopt;
  return Int128{*count} * kSize;
}

struct Unit {
  std::string_view name;
  TypeKind kind;
  std::optional<Int128> (*parse)(std::string_view text);
  std::string_view example;
};

constexpr Unit kUnits[] = {
    {"year", TypeKind::kIntervalYearMonth, ParseCount<12>, "2"},
    {"month", TypeKind::kIntervalYearMonth, ParseCount<1>, "2"},
    {"year to month", TypeKind::kIntervalYearMonth,
     [](std::string_view text) -> std::optional<Int128> { return ParseYearsAndMonths(text); }, "'1-6'"},
    {"day", TypeKind::kIntervalDayTime, ParseCount<kNanosPerDay>, "2"},
    {"hour", TypeKind::kIntervalDayTime, ParseCount<3600 * kNanosPerSecond>, "2"},
    {"minute", TypeKind::kIntervalDayTime, ParseCount<60 * kNanosPerSecond>, "2"},
    {"second", TypeKind::kIntervalDayTime, ParseSeconds, "2.5"},
    {"day to second", TypeKind::kIntervalDayTime, ParseDaysAndTime, "'2 03:04:05.6'"},
};

// INTERVAL (amount) unit. As in Hive, an amount that does not suit its unit fails the statement.
Scalar Interval(Call& call) {
  const std::string name = ConstantText(call, 0);
  const Unit* unit = std::ranges::find(kUnits, name, &Unit::name);
  if (unit == std::end(kUnits)) Fail("{} is no unit of an INTERVAL", Quote(name));
  return Apply(call.name, {unit->kind}, AsTexts(call), RowByRow([unit](Vectors in, size_t row, Vector& out) {
                 const std::optional<Int128> value = unit->parse(BytesAt(in[1], row));
                 if (!value) {
                   Fail("{0} is no amount for an INTERVAL of {1}, such as INTERVAL {2} {1}", Quote(BytesAt(in[1], row)),
                        ToUpper(unit->name), unit->example);
                 }
                 StoreInteger(out, row, *value);
               }));
}

template <TypeKind kKind>
Scalar CastToInterval(Call& call) {
  return Cast(std::move(call.arguments[0]), {kKind});
}

Scalar Negative(Call& call) {
  const Type type = call.arguments[0].type;
  return ApplyToFirst(call, type, RowByRow([](Vectors in, size_t row, Vector& out) {
                        StoreInteger(out, row, -LoadInteger(in[0], row));
                      }));
}

// Of intervals of one type, or of anything counted in nanoseconds.
Scalar Sum(Call& call, int sign, const Type& type) {
  for (Scalar& argument : call.arguments) {
    if (argument.type.IsTime()) argument = Cast(std::move(argument), kTimestamp);
  }
  const bool is_time = type.IsTime();
  return Apply(call.name, type, std::move(call.arguments), RowByRow([=](Vectors in, size_t row, Vector& out) {
                 const Int128 sum = LoadInteger(in[0], row) + sign * LoadInteger(in[1], row);
                 is_time ? StoreTimestamp(out, row, sum) : StoreInteger(out, row, sum);
               }));
}

int64_t MonthsLater(int64_t days, int64_t months) {
  const CivilDate date = AddMonths(ToCivil(days, Calendar::kHybrid), months, Calendar::kHybrid);
  return ToDays(date.year, date.month, date.day, Calendar::kHybrid);
}

// (time, months)
Scalar StepMonths(Call& call, int64_t sign) {
  const Type type = call.arguments[0].type;
  const bool is_date = type.kind == TypeKind::kDate;
  return Apply(call.name, type, std::move(call.arguments), RowByRow([=](Vectors in, size_t row, Vector& out) {
                 const int64_t months = sign * Elements<int32_t>(in[1])[row];
                 if (is_date) return StoreDate(out, row, MonthsLater(DaysAt(in[0], row), months));
                 const auto [days, time] = SplitNanos(NanosAt(in[0], row), kNanosPerDay);
                 StoreTimestamp(out, row, Int128{MonthsLater(days, months)} * kNanosPerDay + time);
               }));
}

constexpr Function kFunctions[] = {
    {"internal_interval", "unit, amount", Interval},
    {"interval_year_month", "text", CastToInterval<TypeKind::kIntervalYearMonth>},
    {"interval_day_time", "text", CastToInterval<TypeKind::kIntervalDayTime>},
};

}  // namespace

bool InvolvesTime(const Call& call) {
  return std::ranges::any_of(call.arguments, [](const Scalar& x) { return x.type.IsTime() || x.type.IsInterval(); });
}

Scalar TimeArithmetic(Call& call) {
  std::vector<Scalar>& arguments = call.arguments;
  if (arguments.size() == 1) {
    if (!arguments[0].type.IsInterval()) Fail("{} has no sign", ToUpper(arguments[0].type.Name()));
    return call.name == "positive" ? std::move(arguments[0]) : Negative(call);
  }
  const int sign = call.name == "+" ? 1 : -1;
  if (sign > 0 && arguments[0].type.IsInterval() && arguments[1].type.IsTime()) std::swap(arguments[0], arguments[1]);
  const Type left = arguments[0].type;
  const Type right = arguments[1].type;
  if (left.IsInterval() && left == right) return Sum(call, sign, left);
  if (left.IsTime() && right == kDayTime) return Sum(call, sign, kTimestamp);
  if (left.IsTime() && right == kYearMonth) return StepMonths(call, sign);
  if (left.IsTime() && right.IsTime() && sign < 0) return Sum(call, sign, kDayTime);
  const std::string_view advice = left.IsText() || right.IsText() ? "; CAST the text to DATE or TIMESTAMP"
                                  : left.IsNumeric() || right.IsNumeric()
                                      ? "; give the number a unit, as in INTERVAL 1 DAY"
                                      : "";
  Fail("{} {} {} has no meaning{}", ToUpper(left.Name()), call.name, ToUpper(right.Name()), advice);
}

void RefuseStoredInterval(const Type& type, std::string_view column) {
  if (type.IsInterval()) Fail("an INTERVAL cannot be stored; CAST the one for the column {} to STRING", column);
  for (const Type& child : type.children) RefuseStoredInterval(child, column);
}

std::span<const Function> IntervalFunctions() { return kFunctions; }

}  // namespace forager::engine
