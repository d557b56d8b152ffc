#include "engine/analysis/ordering.h"

#include <algorithm>

#include "engine/functions/sort_key.h"
#include "types/scalars.h"

namespace forager::engine {

std::optional<size_t> ItemNumber(const Analyzer& analyzer, std::string_view setting, const hiveql::Expression& key,
                                 size_t items) {
  const Settings& settings = analyzer.Outside().circumstances.settings;
  const bool allowed = settings.GetBool(setting, setting == kOrderByPosition) ||
                       settings.GetBool("hive.groupby.orderby.position.alias", false);
  const auto number = allowed && key.kind == hiveql::Expression::Kind::kNumber ? ParseInteger(key.text) : std::nullopt;
  if (!number) return std::nullopt;
  if (*number < 1 || static_cast<size_t>(*number) > items)
    hiveql::FailAt(key.position, "the select list has no item {}", *number);
  return *number - 1;
}

std::vector<SortKey> Sortable(std::vector<SortKey> keys) {
  // DuckDB would take a number for a position.
  std::erase_if(keys, [](const SortKey& key) { return key.value.IsLiteral(); });
  for (SortKey& key : keys) {
    if (!key.value.type.IsPrimitive()) key.value = KeyOf(std::move(key.value));
  }
  return keys;
}

void OrderAndLimit(const hiveql::Query& query, std::vector<Scalar> keys, Relation& relation) {
  if (keys.empty() && !query.limit) return;
  if (keys.empty()) ShowSequence(relation);
  Step order = {.kind = Step::Kind::kOrder, .offset = query.offset, .limit = query.limit};
  for (size_t i = 0; i < keys.size(); ++i)
    order.order.push_back({std::move(keys[i]), query.order_by[i].descending, query.order_by[i].nulls_first});
  if (!keys.empty()) {
    for (SortKey& tie : relation.sequence) {
      if (std::ranges::any_of(order.order, [&](const SortKey& key) { return Same(key.value, tie.value); })) continue;
      order.order.push_back(std::move(tie));
      ++order.ties;
    }
    relation.sequence = order.order;
    relation.shows_sequence = true;
    order.order = Sortable(std::move(order.order));
  }
  Stack(relation.step, std::move(order));
}

void ApplyOrder(Analyzer& analyzer, const hiveql::Query& query, Relation& relation) {
  const Scope scope = analyzer.ScopeOf(relation);
  for (const hiveql::Expression& key : query.distribute_by) scope.AnalyzeRowWise(key, "DISTRIBUTE BY");
  Step compute = {.kind = Step::Kind::kCompute};
  std::vector<Scalar> keys;
  for (const hiveql::SortKey& key : query.order_by) {
    const std::optional<size_t> item = ItemNumber(analyzer, kOrderByPosition, key.expression, relation.columns.size());
    Scalar value = item ? relation.columns[*item].Ref() : scope.AnalyzeRowWise(key.expression, "this ORDER BY");
    keys.push_back(value.kind == Scalar::Kind::kColumn ? std::move(value)
                                                       : analyzer.AddOutput(compute, std::move(value)));
  }
  if (!compute.outputs.empty()) Stack(relation.step, std::move(compute));
  OrderAndLimit(query, std::move(keys), relation);
}

void ShowSequence(Relation& relation) {
  std::vector<SortKey> keys = Sortable(relation.sequence);
  if (!relation.shows_sequence || keys.empty() || IsSorted(relation.step)) return;
  Stack(relation.step, {.kind = Step::Kind::kOrder, .order = std::move(keys)});
}

}  // namespace forager::engine
