// Integers wrap on overflow, as Java's do, and division by zero gives NULL.
#include <cmath>
#include <random>

#include "base/error.h"
#include "base/text.h"
#include "engine/functions/coercion.h"
#include "engine/functions/conversions.h"
#include "engine/functions/decimal.h"
#include "engine/functions/function.h"
#include "engine/functions/kernels.h"
#include "engine/functions/time/intervals.h"

namespace forager::engine {
namespace {

// Text counts as DOUBLE, and a bare NULL as the narrowest number.
void AsNumbers(Call& call) {
  for (Scalar& argument : call.arguments) {
    if (argument.type.IsNumeric()) continue;
    const bool is_null = argument.type.kind == TypeKind::kVoid;
    if (!is_null && !argument.type.IsText()) Fail("{} takes numbers, not {}", call.name, ToUpper(argument.type.Name()));
    argument = Cast(std::move(argument), {is_null ? TypeKind::kTinyInt : TypeKind::kDouble});
  }
}

// Of two numbers.
TypeKind WiderKind(const Call& call) { return std::max(call.arguments[0].type.kind, call.arguments[1].type.kind); }

// `compute` gives nothing for NULL. Any two integer types fit an Int128, so they need no cast.
template <typename Compute>
Scalar OnIntegers(Call& call, TypeKind kind, Compute compute) {
  return Apply(call.name, {kind}, std::move(call.arguments),
               RowByRow([kind, compute](Vectors in, size_t row, Vector& out) {
                 const std::optional<Int128> value = compute(LoadInteger(in[0], row), LoadInteger(in.back(), row));
                 value ? StoreInteger(out, row, WrapInteger(*value, kind)) : SetNull(out, row);
               }));
}

template <typename Compute>
Scalar OnFloating(Call& call, TypeKind kind, Compute compute) {
  for (Scalar& argument : call.arguments) argument = Cast(std::move(argument), {kind});
  return Apply(call.name, {kind}, std::move(call.arguments), RowByRow([compute](Vectors in, size_t row, Vector& out) {
                 const std::optional<double> value = compute(LoadFloating(in[0], row), LoadFloating(in.back(), row));
                 value ? StoreFloating(out, row, *value) : SetNull(out, row);
               }));
}

Scalar OnDecimals(Call& call, char operation) {
  const Type a = AsDecimal(call.arguments[0]);
  const Type b = AsDecimal(call.arguments[1]);
  const Type type = DecimalResult(operation, a, b);
  return Apply(call.name, type, std::move(call.arguments), RowByRow([=](Vectors in, size_t row, Vector& out) {
                 StoreOrNull(out, row,
                             ComputeDecimal(operation, LoadInteger(in[0], row), a.scale, LoadInteger(in[1], row),
                                            b.scale, type));
               }));
}

template <typename T>
std::optional<T> Quotient(T a, T b) {
  return b == 0 ? std::nullopt : std::optional<T>(a / b);
}

struct Remainder {
  std::optional<Int128> operator()(Int128 a, Int128 b) const { return b == 0 ? std::nullopt : std::optional(a % b); }
  std::optional<double> operator()(double a, double b) const {
    return b == 0 ? std::nullopt : std::optional(std::fmod(a, b));
  }
};

template <typename Compute>
Scalar Binary(Call& call) {
  if ((call.name == "+" || call.name == "-") && InvolvesTime(call)) return TimeArithmetic(call);
  AsNumbers(call);
  const TypeKind kind = WiderKind(call);
  if (kind == TypeKind::kDecimal) return OnDecimals(call, call.name[0]);
  return kind < TypeKind::kDecimal ? OnIntegers(call, kind, Compute()) : OnFloating(call, kind, Compute());
}

Scalar Divide(Call& call) {
  AsNumbers(call);
  return WiderKind(call) == TypeKind::kDecimal ? OnDecimals(call, '/')
                                               : OnFloating(call, TypeKind::kDouble, Quotient<double>);
}

TypeKind AsIntegers(Call& call) {
  AsNumbers(call);
  const TypeKind kind = std::max(call.arguments[0].type.kind, call.arguments.back().type.kind);
  if (kind > TypeKind::kBigInt) Fail("{} takes integers; CAST its arguments", call.name);
  return kind;
}

Scalar IntegerDivide(Call& call) {
  AsIntegers(call);
  return OnIntegers(call, TypeKind::kBigInt, Quotient<Int128>);
}

template <typename Compute>
Scalar Bitwise(Call& call) {
  return OnIntegers(call, AsIntegers(call), Compute());
}

Scalar Complement(Call& call) {
  return OnIntegers(call, AsIntegers(call), [](Int128 a, Int128) { return ~a; });
}

// Of a function that changes at most the sign.
template <typename Compute>
Scalar Unary(Call& call, TypeKind least, Compute compute) {
  AsNumbers(call);
  const Type type = call.arguments[0].type;
  if (type.IsInteger()) return OnIntegers(call, std::max(type.kind, least), compute);
  if (type.IsFloating()) return OnFloating(call, type.kind, compute);
  return Apply(call.name, type, std::move(call.arguments), RowByRow([compute](Vectors in, size_t row, Vector& out) {
                 StoreInteger(out, row, compute(LoadInteger(in[0], row), 0));
               }));
}

Scalar Negative(Call& call) {
  if (InvolvesTime(call)) return TimeArithmetic(call);
  return Unary(call, TypeKind::kTinyInt, [](auto a, auto) { return -a; });
}

Scalar Positive(Call& call) {
  if (InvolvesTime(call)) return TimeArithmetic(call);
  AsNumbers(call);
  return std::move(call.arguments[0]);
}

Scalar Absolute(Call& call) {
  if (call.arguments[0].type.kind == TypeKind::kFloat)
    call.arguments[0] = Cast(std::move(call.arguments[0]), {TypeKind::kDouble});
  return Unary(call, TypeKind::kInt, [](auto a, auto) { return a <= 0 ? 0 - a : a; });
}

Scalar Random(Call& call) {
  const Kernel kernel = [](Vectors, size_t count, Vector& out) {
    thread_local std::mt19937_64 bits(std::random_device{}());
    for (size_t row = 0; row < count; ++row) Elements<double>(out)[row] = static_cast<double>(bits() >> 11) * 0x1p-53;
  };
  return {.kind = Scalar::Kind::kKernel,
          .type = {TypeKind::kDouble},
          .name = call.name,
          .kernel = std::make_shared<Kernel>(kernel),
          .reports = true};
}

constexpr Function kFunctions[] = {
    {"rand", "", Random},
    {"+", "x, y", Binary<std::plus<>>},
    {"-", "x, y", Binary<std::minus<>>},
    {"*", "x, y", Binary<std::multiplies<>>},
    {"%", "x, y", Binary<Remainder>},
    {"/", "x, y", Divide},
    {"div", "x, y", IntegerDivide},
    {"&", "x, y", Bitwise<std::bit_and<>>},
    {"|", "x, y", Bitwise<std::bit_or<>>},
    {"^", "x, y", Bitwise<std::bit_xor<>>},
    {"~", "x", Complement},
    {"negative", "x", Negative},
    {"positive", "x", Positive},
    {"abs", "x", Absolute},
};

}  // namespace

std::span<const Function> ArithmeticFunctions() { return kFunctions; }

}  // namespace forager::engine
