#include "engine/plan/scalar.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.h"
#include "types/intervals.h"
#include "types/scalars.h"

namespace forager::engine {
namespace {

std::string LiteralText(const Type& type, const Constant& value) {
  if (const auto* bytes = std::get_if<std::string>(&value)) return Quote(*bytes);
  std::string text;
  if (const auto* number = std::get_if<double>(&value)) {
    AppendDouble(text, *number);
  } else if (const Int128 integer = std::get<Int128>(value); type.kind == TypeKind::kBoolean) {
    text = integer != 0 ? "true" : "false";
  } else if (type.kind == TypeKind::kDate) {
    AppendDate(text, static_cast<int32_t>(integer));
  } else if (type.kind == TypeKind::kTimestamp) {
    AppendTimestamp(text, integer);
  } else if (type.kind == TypeKind::kIntervalYearMonth) {
    AppendYearsAndMonths(text, static_cast<int32_t>(integer));
  } else if (type.kind == TypeKind::kIntervalDayTime) {
    AppendDaysAndTime(text, integer);
  } else {
    AppendDecimal(text, integer, type.scale);
  }
  return text;
}

bool SameWindow(const WindowSpec& a, const WindowSpec& b) {
  const auto same_key = [](const SortKey& x, const SortKey& y) {
    return x.descending == y.descending && x.nulls_first == y.nulls_first && Same(x.value, y.value);
  };
  return a.frame == b.frame && a.skips_nulls == b.skips_nulls &&
         std::ranges::equal(a.partition_by, b.partition_by, Same) &&
         std::ranges::equal(a.order_by, b.order_by, same_key);
}

}  // namespace

Scalar ColumnRef(ColumnId id, Type type, std::string name) {
  return {.kind = Scalar::Kind::kColumn, .type = std::move(type), .name = std::move(name), .column = id};
}

Scalar Literal(Type type, std::optional<Constant> value) {
  return {.type = std::move(type), .value = std::move(value)};
}

Scalar Operator(std::string name, Type type, std::vector<Scalar> arguments) {
  return {.kind = Scalar::Kind::kOperator,
          .type = std::move(type),
          .name = std::move(name),
          .arguments = std::move(arguments)};
}

Scalar Conjunction(std::vector<Scalar> conditions) {
  if (conditions.size() == 1) return std::move(conditions[0]);
  return Operator("and", {TypeKind::kBoolean}, std::move(conditions));
}

bool Same(const Scalar& a, const Scalar& b) {
  if (a.kind != b.kind || a.type != b.type || a.column != b.column) return false;
  if (a.kind == Scalar::Kind::kColumn) return true;
  return a.name == b.name && a.value == b.value && a.distinct == b.distinct &&
         std::ranges::equal(a.arguments, b.arguments, Same) && (!a.window || SameWindow(*a.window, *b.window));
}

void ForEachChild(const Scalar& scalar, const std::function<void(const Scalar&)>& visit) {
  for (const Scalar& argument : scalar.arguments) visit(argument);
  if (!scalar.window) return;
  for (const Scalar& key : scalar.window->partition_by) visit(key);
  for (const SortKey& key : scalar.window->order_by) visit(key.value);
}

void RewriteChildren(Scalar& scalar, const std::function<void(Scalar&)>& rewrite) {
  for (Scalar& argument : scalar.arguments) rewrite(argument);
  if (!scalar.window) return;
  auto window = std::make_shared<WindowSpec>(*scalar.window);
  for (Scalar& key : window->partition_by) rewrite(key);
  for (SortKey& key : window->order_by) rewrite(key.value);
  scalar.window = std::move(window);
}

bool IsVolatile(const Scalar& scalar) { return scalar.reports || std::ranges::any_of(scalar.arguments, IsVolatile); }

void CollectColumns(const Scalar& scalar, ColumnSet& columns) {
  if (scalar.kind == Scalar::Kind::kColumn) columns.insert(scalar.column);
  ForEachChild(scalar, [&](const Scalar& child) { CollectColumns(child, columns); });
}

bool UsesOnly(const Scalar& scalar, const ColumnSet& columns) {
  ColumnSet used;
  CollectColumns(scalar, used);
  return std::ranges::all_of(used, [&](ColumnId id) { return columns.contains(id); });
}

bool Contains(const Scalar& scalar, Scalar::Kind kind) {
  bool found = scalar.kind == kind;
  ForEachChild(scalar, [&](const Scalar& child) { found = found || Contains(child, kind); });
  return found;
}

std::string ToText(const Scalar& scalar) {
  constexpr size_t kMostShown = 12;
  if (scalar.kind == Scalar::Kind::kColumn) return scalar.name;
  if (scalar.IsLiteral()) return scalar.value ? LiteralText(scalar.type, *scalar.value) : "NULL";
  std::vector<std::string> parts;
  for (const Scalar& argument : std::span(scalar.arguments).first(std::min(scalar.arguments.size(), kMostShown))) {
    parts.push_back(ToText(argument));
  }
  if (scalar.arguments.size() > kMostShown) parts.emplace_back("...");
  if (scalar.name == "cast") return fmt::format("cast({} as {})", parts[0], scalar.type.Name());
  if (scalar.name.starts_with('.')) return parts[0] + scalar.name;
  const bool infix = scalar.name == "and" || scalar.name == "or" || scalar.name.find_first_of("=<>+-*/%&|^") == 0;
  return infix ? "(" + Join(parts, " " + scalar.name + " ") + ")" : scalar.name + "(" + Join(parts, ", ") + ")";
}

}  // namespace forager::engine
