// The parts of a date or time. Text that is neither gives NULL.
#include <chrono>

#include "base/error.h"
#include "base/text.h"
#include "engine/functions/coercion.h"
#include "engine/functions/function.h"
#include "engine/functions/kernels.h"
#include "types/scalars.h"

namespace forager::engine {
namespace {

Scalar ArgumentAs(Call& call, TypeKind kind) {
  const Type& type = call.arguments[0].type;
  if (type.IsNumeric() || type.kind == TypeKind::kBoolean) {
    Fail("{} takes a DATE, a TIMESTAMP or text, not {}", call.name, ToUpper(type.Name()));
  }
  return Cast(std::move(call.arguments[0]), {kind});
}

Scalar ToDate(Call& call) { return ArgumentAs(call, TypeKind::kDate); }

template <typename Part>
Scalar DatePart(Call& call, Part part) {
  return Apply(call.name, {TypeKind::kInt}, Arguments(ToDate(call)),
               RowByRow([part](Vectors in, size_t row, Vector& out) {
                 const std::chrono::sys_days date(std::chrono::days(Elements<int32_t>(in[0])[row]));
                 Elements<int32_t>(out)[row] = static_cast<int32_t>(part(std::chrono::year_month_day(date)));
               }));
}

Scalar Year(Call& call) {
  return DatePart(call, [](auto date) { return static_cast<int>(date.year()); });
}
Scalar Month(Call& call) {
  return DatePart(call, [](auto date) { return static_cast<unsigned>(date.month()); });
}
Scalar Day(Call& call) {
  return DatePart(call, [](auto date) { return static_cast<unsigned>(date.day()); });
}

template <int kSeconds, int kPerNextUnit>
Scalar TimePart(Call& call) {
  return Apply(call.name, {TypeKind::kInt}, Arguments(ArgumentAs(call, TypeKind::kTimestamp)),
               RowByRow([](Vectors in, size_t row, Vector& out) {
                 const Int128 nanos = LoadInteger(in[0], row);
                 const auto in_day = static_cast<int64_t>(nanos - FloorDivide(nanos, kNanosPerDay) * kNanosPerDay);
                 Elements<int32_t>(out)[row] = static_cast<int32_t>(in_day / kNanosPerSecond / kSeconds % kPerNextUnit);
               }));
}

constexpr Function kFunctions[] = {
    {"to_date", "x", ToDate},
    {"year", "x", Year},
    {"month", "x", Month},
    {"day", "x", Day},
    {"dayofmonth", "x", Day},
    {"hour", "x", TimePart<3600, 24>},
    {"minute", "x", TimePart<60, 60>},
    {"second", "x", TimePart<1, 60>},
};

}  // namespace

std::span<const Function> DateFunctions() { return kFunctions; }

}  // namespace forager::engine
