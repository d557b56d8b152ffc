#include "engine/analysis/literals.h"

#include <algorithm>

#include "base/error.h"
#include "engine/functions/coercion.h"
#include "engine/functions/conversions.h"
#include "engine/functions/function.h"
#include "types/scalars.h"

namespace forager::engine {
namespace {

// With the digits as written, but for zeros at either end. Nothing past 38 digits.
std::optional<Scalar> DecimalLiteral(std::string_view text) {
  for (int scale = kMaxDecimalPrecision; scale >= 0; --scale) {
    std::optional<Int128> unscaled = ParseDecimal(text, kMaxDecimalPrecision, scale);
    if (!unscaled) continue;
    for (; scale > 0 && *unscaled % 10 == 0; --scale) *unscaled /= 10;
    int precision = std::max(scale, 1);
    while (std::max(*unscaled, -*unscaled) >= PowerOfTen(precision)) ++precision;
    return Literal(Type::Decimal(precision, scale), *unscaled);
  }
  return std::nullopt;
}

}  // namespace

Scalar NumberLiteral(std::string_view text) {
  static constexpr std::pair<std::string_view, TypeKind> kSuffixes[] = {
      {"bd", TypeKind::kDecimal}, {"y", TypeKind::kTinyInt}, {"s", TypeKind::kSmallInt},
      {"l", TypeKind::kBigInt},   {"d", TypeKind::kDouble},
  };
  const auto as = [](std::string_view digits, TypeKind kind) {
    if (kind == TypeKind::kDecimal) return DecimalLiteral(digits).value_or(Scalar());
    return Cast(Literal({TypeKind::kString}, std::string(digits)), {kind});
  };
  for (const auto& [suffix, kind] : kSuffixes) {
    if (!text.ends_with(suffix)) continue;
    Scalar number = as(text.substr(0, text.size() - suffix.size()), kind);
    if (number.IsNull()) Fail("the number {} is too large for its suffix", text);
    return number;
  }
  // The narrowest that holds it, of those that its form allows.
  constexpr TypeKind kKinds[] = {TypeKind::kInt, TypeKind::kBigInt, TypeKind::kDecimal};
  const size_t first = text.find('e') != std::string_view::npos ? 3 : text.find('.') != std::string_view::npos ? 2 : 0;
  for (const TypeKind kind : std::span(kKinds).subspan(first)) {
    if (Scalar number = as(text, kind); !number.IsNull()) return number;
  }
  return as(text, TypeKind::kDouble);
}

}  // namespace forager::engine
