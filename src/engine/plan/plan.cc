#include "engine/plan/plan.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "base/text.h"

namespace forager::engine {
namespace {

template <typename Items, typename Describe>
std::string Listed(const Items& items, std::string_view separator, Describe describe) {
  std::vector<std::string> parts;
  parts.reserve(items.size());
  for (const auto& item : items) parts.push_back(describe(item));
  return Join(parts, separator);
}

std::string OrderHeadline(const Step& step) {
  std::string keys = Listed(std::span(step.order).first(step.order.size() - step.ties), ", ",
                            [](const SortKey& key) { return ToText(key.value) + (key.descending ? " desc" : ""); });
  if (!keys.empty()) keys = "sort by " + keys + (step.limit ? ", " : "");
  if (step.limit)
    keys +=
        step.offset > 0 ? fmt::format("limit {}, {}", step.offset, *step.limit) : fmt::format("limit {}", *step.limit);
  return keys;
}

std::string Headline(const Step& step) {
  static constexpr std::array kJoins = {"inner", "left", "right", "full", "left semi"};
  static constexpr std::array kSets = {"union", "intersect", "except"};
  const std::string outputs = Listed(step.outputs, ", ", [](const Output& output) { return ToText(output.value); });
  const std::string conditions = Listed(step.conditions, " and ", ToText);
  const auto with_conditions = [&](std::string_view word) {
    return conditions.empty() ? "" : fmt::format(" {} {}", word, conditions);
  };
  switch (step.kind) {
    case Step::Kind::kScan:
      return fmt::format("scan {} ({}){}", step.table->DisplayName(), outputs, with_conditions("where"));
    case Step::Kind::kValues:
      return "values: " + Counted(step.rows.size(), "row");
    case Step::Kind::kFilter:
      return "filter " + conditions;
    case Step::Kind::kCompute:
      return "compute " + outputs;
    case Step::Kind::kAggregate:
      return "aggregate " + outputs +
             (step.grouping_sets.empty() ? "" : " in " + Counted(step.grouping_sets.size(), "grouping set"));
    case Step::Kind::kJoin:
      return fmt::format("{} join{}", kJoins.at(static_cast<size_t>(step.join)), with_conditions("on"));
    case Step::Kind::kSet:
      return fmt::format("{}{}", kSets.at(static_cast<size_t>(step.set)), step.distinct ? "" : " all");
    case Step::Kind::kExpand:
      return "expand " + outputs;
    case Step::Kind::kSubquery:
      return "subquery " + outputs;
    case Step::Kind::kOrder:
      return OrderHeadline(step);
  }
  __builtin_unreachable();
}

bool WorksRowByRow(const Step& step) {
  const auto is_window = [](const Output& output) { return output.value.kind == Scalar::Kind::kWindow; };
  return step.kind == Step::Kind::kFilter || step.kind == Step::Kind::kExpand ||
         (step.kind == Step::Kind::kCompute && std::ranges::none_of(step.outputs, is_window));
}

}  // namespace

Scalar Relation::Origin() const {
  return origin ? ColumnRef(*origin, {TypeKind::kBigInt}, "source order") : Literal({TypeKind::kBigInt}, std::nullopt);
}

std::vector<Column> Relation::Schema() const {
  std::vector<Column> schema;
  schema.reserve(columns.size());
  for (const NamedColumn& column : columns) schema.push_back({column.name, column.type});
  return schema;
}

void Stack(Step& step, Step above) {
  above.inputs.push_back(std::move(step));
  step = std::move(above);
}

bool AnyStep(const Step& step, const std::function<bool(const Step&)>& test) {
  return test(step) || std::ranges::any_of(step.inputs, [&](const Step& input) { return AnyStep(input, test); });
}

bool IsVolatile(const Step& step) {
  const auto any = [](const std::vector<Scalar>& all) {
    return std::ranges::any_of(all, [](const Scalar& scalar) { return IsVolatile(scalar); });
  };
  return any(step.conditions) || std::ranges::any_of(step.rows, any) ||
         std::ranges::any_of(step.outputs, [](const Output& output) { return IsVolatile(output.value); });
}

Step* StreamedScan(Step& step) {
  if (step.kind == Step::Kind::kScan) return &step;
  return WorksRowByRow(step) ? StreamedScan(step.inputs[0]) : nullptr;
}

bool IsStream(const Step& step) {
  if (step.inputs.empty()) return true;
  return (WorksRowByRow(step) || (step.kind == Step::Kind::kOrder && step.order.empty())) && IsStream(step.inputs[0]);
}

bool IsSorted(const Step& step) {
  if (!step.order.empty()) return true;
  return (WorksRowByRow(step) || step.kind == Step::Kind::kOrder) && IsSorted(step.inputs[0]);
}

std::vector<std::string> Explain(const Step& step,
                                 const std::function<std::vector<std::string>(const Step&)>& scan_details) {
  std::vector<std::string> lines = {Headline(step)};
  const auto add_below = [&](const std::vector<std::string>& below) {
    for (const std::string& line : below) lines.push_back("  " + line);
  };
  if (step.kind == Step::Kind::kScan) add_below(scan_details(step));
  for (const Step& input : step.inputs) add_below(Explain(input, scan_details));
  return lines;
}

}  // namespace forager::engine
