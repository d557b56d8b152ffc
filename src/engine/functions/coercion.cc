#include "engine/functions/coercion.h"

#include <algorithm>
#include <cmath>

#include "base/error.h"
#include "base/text.h"
#include "engine/functions/conversions.h"
#include "engine/functions/function.h"
#include "types/scalars.h"
#include "types/vectors.h"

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

Type ComparisonType(const Type& a, const Type& b) {
  if (a.IsText() == b.IsText() || a.kind == TypeKind::kVoid || b.kind == TypeKind::kVoid) return CommonType(a, b);
  const Type& other = a.IsText() ? b : a;
  if (other.IsNumeric()) return {TypeKind::kDouble};
  if (other.IsTime() || other.kind == TypeKind::kBoolean) return other;
  return CommonType(a, b);
}

// Whether comparing in `narrow` gives the same answers as in `wide`, for values that both hold.
bool WidensFaithfully(const Type& narrow, const Type& wide) {
  if (narrow.IsText()) return wide.IsText();
  if (narrow.IsNumeric()) return wide.IsNumeric();
  return narrow.kind == TypeKind::kDate;
}

// `literal`, of the wide type, as the narrow one, if that loses nothing.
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
  if (subject == values.end() || subject->type == wide || !WidensFaithfully(subject->type, wide)) return false;
  std::vector<Scalar> literals;
  for (const Scalar& value : values) {
    if (&value == &*subject) continue;
    std::optional<Scalar> narrowed = value.IsLiteral() ? Narrowed(Cast(value, wide), subject->type) : std::nullopt;
    if (!narrowed) return false;
    literals.push_back(std::move(*narrowed));
  }
  auto literal = literals.begin();
  for (Scalar& value : values) {
    if (&value != &*subject) value = std::move(*literal++);
  }
  return true;
}

// Hive reads quoted text as the FLOAT or CHAR that it is compared with.
void ReadLiteralsAsColumn(std::span<Scalar> values) {
  const auto subject = std::ranges::find_if_not(values, &Scalar::IsLiteral);
  if (subject == values.end()) return;
  for (Scalar& value : values) {
    if (value.type.kind != TypeKind::kString || !value.value) continue;
    if (subject->type.kind == TypeKind::kFloat) {
      value = Cast(std::move(value), subject->type);
    } else if (subject->type.kind == TypeKind::kChar) {
      auto& text = std::get<std::string>(*value.value);
      text.erase(text.find_last_not_of(' ') + 1);
    }
  }
}

}  // namespace

Scalar Cast(Scalar value, const Type& type) {
  if (value.type == type) return value;
  if (!CanConvert(value.type, type))
    Fail("{} cannot be converted to {}", ToUpper(value.type.Name()), ToUpper(type.Name()));
  if (value.IsNull()) return Literal(type, std::nullopt);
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
  if (!value.type.IsInteger() || !value.value) return DecimalFor(value.type);
  const Int128 number = std::get<Int128>(*value.value);
  int digits = 1;
  while (std::max(number, -number) >= PowerOfTen(digits)) ++digits;
  return Type::Decimal(digits, 0);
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
  for (Scalar* value : values) *value = Cast(std::move(*value), type);
  return type;
}

void UnifyForComparison(std::span<Scalar> values) {
  ReadLiteralsAsColumn(values);
  Type type;
  for (const Scalar& value : values) type = ComparisonType(type, value.type);
  if (NarrowLiterals(values, type)) return;
  for (Scalar& value : values) value = Cast(std::move(value), type);
}

}  // namespace forager::engine
