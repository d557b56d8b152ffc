#include "engine/analysis/literals.h"

#include "base/error.h"
#include "engine/functions/coercion.h"
#include "engine/functions/conversions.h"
#include "types/scalars.h"

namespace forager::engine {

Scalar NumberLiteral(std::string_view text) {
  static constexpr std::pair<std::string_view, TypeKind> kSuffixes[] = {
      {"bd", TypeKind::kDecimal}, {"y", TypeKind::kTinyInt}, {"s", TypeKind::kSmallInt},
      {"l", TypeKind::kBigInt},   {"d", TypeKind::kDouble},
  };
  const auto as = [](std::string_view digits, TypeKind kind) {
    const std::optional<int64_t> integer = kind <= TypeKind::kBigInt ? ParseInteger(digits) : std::nullopt;
    if (integer && WrapInteger(*integer, kind) == *integer) return Literal({kind}, Int128{*integer});
    if (kind == TypeKind::kDecimal) return DecimalLiteral(digits).value_or(Scalar());
    return Cast(Literal({TypeKind::kString}, std::string(digits)), {kind});
  };
  for (const auto& [suffix, kind] : kSuffixes) {
    if (!text.ends_with(suffix)) continue;
    Scalar number = as(text.substr(0, text.size() - suffix.size()), kind);
    if (number.IsNull()) Fail("the number {} is too large for its suffix", text);
    return number;
  }
  // The narrowest that holds it, of those that its form allows. A minus is an operator to Hive, so it does not count.
  constexpr TypeKind kKinds[] = {TypeKind::kInt, TypeKind::kBigInt, TypeKind::kDecimal};
  const size_t first = text.find('e') != std::string_view::npos ? 3 : text.find('.') != std::string_view::npos ? 2 : 0;
  for (const TypeKind kind : std::span(kKinds).subspan(first)) {
    if (!as(text.substr(text.starts_with('-') ? 1 : 0), kind).IsNull()) return as(text, kind);
  }
  return as(text, TypeKind::kDouble);
}

void ShortenConstantDecimals(Relation& printed) {
  const bool is_limit = printed.step.kind == Step::Kind::kOrder && printed.step.order.empty();
  Step& last = is_limit ? printed.step.inputs[0] : printed.step;
  if (last.kind != Step::Kind::kCompute || !IsStream(last)) return;
  for (Output& output : last.outputs) {
    if (output.value.type.kind != TypeKind::kDecimal || !output.value.value) continue;
    output.value = Cast(output.value, AsDecimal(output.value));
    for (NamedColumn& column : printed.columns) {
      if (column.id == output.id) column.type = output.value.type;
    }
  }
}

}  // namespace forager::engine
