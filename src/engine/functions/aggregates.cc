// Aggregate and window functions: DuckDB's, with Hive's types put around them.
#include "base/error.h"
#include "base/text.h"
#include "engine/functions/coercion.h"
#include "engine/functions/conversions.h"
#include "engine/functions/decimal.h"
#include "engine/functions/function.h"
#include "engine/functions/kernels.h"

namespace forager::engine {
namespace {

const Type kBigInt = {TypeKind::kBigInt};
const Type kDouble = {TypeKind::kDouble};

Scalar Native(std::string name, Type type, const Call& call) {
  return {.kind = call.window ? Scalar::Kind::kWindow : Scalar::Kind::kAggregate,
          .type = std::move(type),
          .name = std::move(name),
          .arguments = call.arguments,
          .distinct = call.distinct,
          .window = call.window};
}

Scalar Count(Call& call) {
  if (call.arguments.size() > 1) {  // Counts the rows in which none is NULL.
    std::vector<Scalar> present;
    for (const Scalar& argument : call.arguments) present.push_back(Bind({"isnotnull", Arguments(Repeat(argument))}));
    call.arguments =
        Arguments(Bind({"when", Arguments(Conjunction(std::move(present)), Bind({"struct", call.arguments}))}));
  }
  return Native(call.arguments.empty() ? "count_star" : "count", kBigInt, call);
}

// A DOUBLE, or a DECIMAL of 38 digits.
Scalar FullSum(Call& call) {
  Scalar& value = call.arguments[0];
  if (!value.type.IsNumeric() && !value.type.IsText() && value.type.kind != TypeKind::kVoid) {
    Fail("{} takes numbers, not {}", call.name, ToUpper(value.type.Name()));
  }
  if (value.type.IsInteger() || value.type.kind == TypeKind::kDecimal) {
    return Native("sum", Type::Decimal(kMaxDecimalPrecision, value.type.scale), call);
  }
  value = Cast(std::move(value), kDouble);
  return Native("sum", kDouble, call);
}

Scalar Sum(Call& call) {
  constexpr int kAddedDigits = 10;
  Scalar sum = FullSum(call);
  const Type& type = call.arguments[0].type;
  if (type.kind == TypeKind::kDecimal) {
    return Cast(std::move(sum),
                Type::Decimal(std::min(type.precision + kAddedDigits, kMaxDecimalPrecision), type.scale));
  }
  if (!type.IsInteger()) return sum;
  return Apply("wrap", kBigInt, Arguments(std::move(sum)), RowByRow([](Vectors in, size_t row, Vector& out) {
                 StoreInteger(out, row, WrapInteger(LoadInteger(in[0], row), TypeKind::kBigInt));
               }));
}

Scalar Average(Call& call) {
  constexpr int kAddedScale = 4;
  Scalar sum = FullSum(call);
  const Type& type = call.arguments[0].type;
  if (type.kind != TypeKind::kDecimal) return Bind({"/", Arguments(Cast(std::move(sum), kDouble), Count(call))});
  // Hive's optimiser turns the aggregate into a division, with that type, and leaves the window function alone.
  if (!call.window) return Bind({"/", Arguments(Sum(call), Count(call))});
  const int added = std::min(kAddedScale, kMaxDecimalPrecision - type.precision);
  const Type result = Type::Decimal(type.precision + added, type.scale + added);
  return Apply("/", result, Arguments(std::move(sum), Count(call)),
               RowByRow([result, scale = type.scale](Vectors in, size_t row, Vector& out) {
                 StoreOrNull(out, row,
                             ComputeDecimal('/', LoadInteger(in[0], row), scale, LoadInteger(in[1], row), 0, result));
               }));
}

Scalar OfArgumentType(Call& call) { return Native(call.name, call.arguments[0].type, call); }

Scalar Ranking(Call& call) { return Native(call.name, {TypeKind::kInt}, call); }

void RequireCount(const Call& call, const Scalar& count, int least) {
  if (!count.type.IsInteger() || !count.value || std::get<Int128>(*count.value) < least) {
    Fail("{} takes a constant whole number of at least {}", call.name, least);
  }
}

Scalar Tile(Call& call) {
  RequireCount(call, call.arguments[0], 1);
  return Ranking(call);
}

Scalar Shift(Call& call) {
  if (call.arguments.size() > 1) RequireCount(call, call.arguments[1], 0);
  if (call.arguments.size() > 2) call.arguments[2] = Cast(std::move(call.arguments[2]), call.arguments[0].type);
  return OfArgumentType(call);
}

constexpr Function::Kind kAggregate = Function::Kind::kAggregate;
constexpr Function::Kind kWindow = Function::Kind::kWindow;

constexpr Function kFunctions[] = {
    {"count", "[next], ...", Count, kAggregate},
    {"sum", "x", Sum, kAggregate},
    {"avg", "x", Average, kAggregate},
    {"min", "x", OfArgumentType, kAggregate},
    {"max", "x", OfArgumentType, kAggregate},
    {"row_number", "", Ranking, kWindow},
    {"rank", "", Ranking, kWindow},
    {"dense_rank", "", Ranking, kWindow},
    {"ntile", "x", Tile, kWindow},
    {"lag", "x, [y], [z]", Shift, kWindow},
    {"lead", "x, [y], [z]", Shift, kWindow},
    {"first_value", "x", OfArgumentType, kWindow},
    {"last_value", "x", OfArgumentType, kWindow},
};

}  // namespace

std::span<const Function> AggregateFunctions() { return kFunctions; }

}  // namespace forager::engine
