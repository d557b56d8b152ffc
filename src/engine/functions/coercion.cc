#include "engine/functions/coercion.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/error.h"
#include "base/text.h"
#include "engine/functions/conversions.h"
#include "engine/functions/function.h"
#include "engine/functions/kernels.h"
#include "types/big_decimal.h"
#include "types/scalars.h"

namespace forager::engine {
namespace {

Type DecimalFor(const Type& type) {
  constexpr int kDigits[] = {3, 5, 10, 19};
  if (!type.IsInteger()) return type;
  return Type::Decimal(kDigits[static_cast<int>(type.kind) - static_cast<int>(TypeKind::kTinyInt)], 0);
}

Type CommonNumber(const Type& a, const Type& b) {
  const TypeKind kind = std::max(a.kind, b.kind);
  if (kind != TypeKind::kDecimal) return {kind};
  const Type x = DecimalFor(a);
  const Type y = DecimalFor(b);
  const int whole_digits = std::max(x.precision - x.scale, y.precision - y.scale);
  const int scale = std::min(std::max(x.scale, y.scale), kMaxDecimalPrecision - whole_digits);
  return Type::Decimal(whole_digits + scale, scale);
}

Type CommonText(const Type& a, const Type& b) {
  if (a.kind != b.kind) return {TypeKind::kString};
  return {.kind = a.kind, .length = std::max(a.length, b.length)};
}

bool IsExact(const Type& type) { return type.IsNumeric() && !type.IsFloating(); }

// The same number without the zeros at its end, in the narrowest DECIMAL.
Scalar ShortestDecimal(Int128 unscaled, int scale) {
  for (; scale > 0 && unscaled % 10 == 0; --scale) unscaled /= 10;
  int precision = std::max(scale, 1);
  while (std::max(unscaled, -unscaled) >= PowerOfTen(precision)) ++precision;
  return Literal(Type::Decimal(precision, scale), unscaled);
}

// Hive gives a CHAR or VARCHAR that meets a number or a time its own type, and cuts what is longer. This is that type
// if nothing can be cut, and otherwise STRING.
Type TextTypeThatHolds(std::span<Scalar* const> values) {
  Type type;
  size_t longest = 0;
  for (const Scalar* value : values) {
    if (value->type.IsText()) {
      type = CommonType(type, value->type);
    } else if (!value->IsLiteral()) {
      return {TypeKind::kString};
    } else if (value->value) {
      longest = std::max(longest, std::get<std::string>(*AsText(*value).value).size());
    }
  }
  return std::cmp_less_equal(longest, type.length) ? type : Type{TypeKind::kString};
}

// Whether two integers or DECIMALs are compared as bytes, because no DECIMAL has room for both.
bool LosesDigits(std::span<const Scalar> values, const Type& common) {
  return common.kind == TypeKind::kDecimal &&
         std::ranges::any_of(values, [&](const Scalar& value) { return value.type.scale > common.scale; });
}

// Bytes in the order of the numbers: the whole part and the fraction, each in 128 bits with the sign turned over.
Scalar AsOrderedBytes(Scalar number) {
  const auto write = [scale = number.type.scale](Vectors in, size_t row, std::string& bytes) {
    const Int128 value = LoadInteger(in[0], row);
    const Int128 one = PowerOfTen(scale);
    for (const Int128 part : {value / one, value % one * PowerOfTen(kMaxDecimalPrecision - scale)}) {
      AppendBigEndian<int64_t>(bytes, static_cast<int64_t>(part >> 64) ^ INT64_MIN);
      AppendBigEndian<uint64_t>(bytes, static_cast<uint64_t>(part));
    }
  };
  return Apply("ordered", {TypeKind::kBinary}, Arguments(std::move(number)), Writing(write));
}

// Whether comparing in `narrow` gives the same answers as in `wide`, for values that both hold.
bool WidensFaithfully(const Type& narrow, const Type& wide) {
  if (narrow.IsText()) return wide.IsText();
  if (narrow.IsNumeric()) return wide.IsNumeric();
  return narrow.kind == TypeKind::kDate && wide.IsTime();
}

// `literal` as the narrow type, if that loses nothing.
std::optional<Scalar> Narrowed(const Scalar& literal, const Type& narrow) {
  // From here on several integers or decimals share one floating value.
  const double exact_below = literal.type.kind == TypeKind::kFloat ? 0x1p24 : 0x1p53;
  if (literal.value && literal.type.IsFloating() && !narrow.IsFloating()) {
    if (narrow.kind == TypeKind::kDecimal || !(std::abs(std::get<double>(*literal.value)) < exact_below))
      return std::nullopt;
  }
  Scalar narrowed = Cast(literal, narrow);
  return Cast(narrowed, literal.type).value == literal.value ? std::optional(std::move(narrowed)) : std::nullopt;
}

bool NarrowLiterals(std::span<Scalar> values, const Type& wide) {
  const auto subject = std::ranges::find_if_not(values, &Scalar::IsLiteral);
  if (subject == values.end() || !WidensFaithfully(subject->type, wide)) return false;
  if (subject->type == wide && wide.kind != TypeKind::kDecimal) return false;
  std::vector<Scalar> literals;
  for (const Scalar& value : values) {
    if (&value == &*subject) continue;
    if (!value.IsLiteral()) return false;
    const bool as_it_is = IsExact(wide) && IsExact(value.type);
    std::optional<Scalar> narrowed = Narrowed(as_it_is ? value : Cast(value, wide), subject->type);
    if (!narrowed) return false;
    literals.push_back(std::move(*narrowed));
  }
  auto literal = literals.begin();
  for (Scalar& value : values) {
    if (&value != &*subject) value = std::move(*literal++);
  }
  return true;
}

}  // namespace

Scalar Cast(Scalar value, const Type& type) {
  if (value.type == type) return value;
  // Hive reads a DATE's text as the number or truth value, and never finds one.
  if (value.type.kind == TypeKind::kDate && (type.IsInteger() || type.IsFloating() || type.kind == TypeKind::kBoolean))
    return Literal(type, std::nullopt);
  if (!CanConvert(value.type, type))
    Fail("{} cannot be converted to {}", ToUpper(value.type.Name()), ToUpper(type.Name()));
  if (value.IsNull()) return Literal(type, std::nullopt);
  // Long lists of integers should not need a pair of vectors for each.
  if (value.value && value.type.IsInteger() && type.IsInteger())
    return Literal(type, WrapInteger(std::get<Int128>(*value.value), type.kind));
  Kernel kernel = [from = value.type, type](std::span<duckdb::Vector> arguments, size_t count, duckdb::Vector& result) {
    Convert(arguments[0], from, count, result, type, nullptr);
  };
  return Apply("cast", type, Arguments(std::move(value)), std::move(kernel));
}

Scalar AsText(Scalar value) {
  if (value.type.kind == TypeKind::kVarchar || value.type.kind == TypeKind::kChar) return value;
  return Cast(std::move(value), {TypeKind::kString});
}

Scalar AsCondition(Scalar value) {
  if (value.type.kind != TypeKind::kBoolean && value.type.kind != TypeKind::kVoid) {
    Fail("a condition must be BOOLEAN, not {}", ToUpper(value.type.Name()));
  }
  return Cast(std::move(value), {TypeKind::kBoolean});
}

Type AsDecimal(const Scalar& value) {
  if (!value.value) return DecimalFor(value.type);
  return ShortestDecimal(std::get<Int128>(*value.value), value.type.scale).type;
}

std::optional<Scalar> DecimalLiteral(std::string_view text) {
  const std::optional<BigDecimal> number = BigDecimal::Parse(text);
  if (!number) return std::nullopt;
  const int whole_digits = static_cast<int>(number->digits.size()) - number->scale;
  const int scale = std::max(std::min(number->scale, kMaxDecimalPrecision - std::max(whole_digits, 0)), 0);
  std::optional<Int128> unscaled = ParseDecimal(text, kMaxDecimalPrecision, scale);
  if (unscaled) return ShortestDecimal(*unscaled, scale);
  // Rounding carried into a digit for which there was no room.
  unscaled = ParseDecimal(text, kMaxDecimalPrecision, 0);
  return unscaled ? std::optional(ShortestDecimal(*unscaled, 0)) : std::nullopt;
}

Type CommonType(const Type& a, const Type& b) {
  if (a == b || b.kind == TypeKind::kVoid) return a;
  if (a.kind == TypeKind::kVoid) return b;
  if (a.IsNumeric() && b.IsNumeric()) return CommonNumber(a, b);
  if (a.IsTime() && b.IsTime()) return {TypeKind::kTimestamp};
  const auto has_text = [](const Type& type) { return type.IsText() || type.IsNumeric() || type.IsTime(); };
  if ((a.IsText() && has_text(b)) || (b.IsText() && has_text(a))) return CommonText(a, b);
  if (a.IsPrimitive() || a.kind != b.kind || a.kind == TypeKind::kUnion || a.children.size() != b.children.size()) {
    Fail("{} and {} have no common type; CAST one of them", ToUpper(a.Name()), ToUpper(b.Name()));
  }
  Type common = a;
  for (size_t i = 0; i < a.children.size(); ++i) common.children[i] = CommonType(a.children[i], b.children[i]);
  return common;
}

Type Unify(std::span<Scalar* const> values) {
  Type type;
  for (const Scalar* value : values) type = CommonType(type, value->type);
  if (type.kind == TypeKind::kString) type = TextTypeThatHolds(values);
  for (Scalar* value : values) *value = Cast(std::move(*value), type);
  return type;
}

Type ComparisonType(const Type& a, const Type& b) {
  const auto [low, high] = std::minmax(a, b, [](const Type& x, const Type& y) { return x.kind < y.kind; });
  if (low.IsText() && high.IsTime()) return high;
  if (low.IsNumeric() && high.kind == TypeKind::kDate) return {TypeKind::kString};
  const bool high_is_other = high.IsText() || high.kind == TypeKind::kTimestamp;
  if (low.IsNumeric() && high_is_other) return {TypeKind::kDouble};
  if (low.kind == TypeKind::kBoolean && (high.IsNumeric() || high_is_other)) return {TypeKind::kDouble};
  return CommonType(a, b);
}

void CastForComparison(std::span<Scalar> values, const Type& type) {
  if (NarrowLiterals(values, type)) return;
  const bool as_bytes = LosesDigits(values, type);
  for (Scalar& value : values) value = as_bytes ? AsOrderedBytes(std::move(value)) : Cast(std::move(value), type);
}

void UnifyForComparison(std::span<Scalar> values) {
  Type type;
  for (const Scalar& value : values) type = ComparisonType(type, value.type);
  CastForComparison(values, type);
}

}  // namespace forager::engine
