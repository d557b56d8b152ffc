#include "engine/analysis/grouping.h"

#include <algorithm>

#include "engine/functions/sort_key.h"
#include "engine/plan/aggregator.h"

namespace forager::engine {
namespace {

using Kind = Scalar::Kind;

constexpr size_t kMostKeysOfSets = 63;

Scalar GroupingId() { return {.kind = Kind::kAggregate, .type = {TypeKind::kBigInt}, .name = "grouping__id"}; }
bool SpansRows(const Scalar& scalar) { return Contains(scalar, Kind::kAggregate) || Contains(scalar, Kind::kWindow); }
Scalar Long(Int128 value) { return Literal({TypeKind::kBigInt}, value); }

}  // namespace

size_t Grouping::AddKey(Scalar key) {
  const ColumnId id = analyzer_.AddOutput(groups_, std::move(key)).column;
  keys_ = groups_.outputs.size();
  return std::ranges::find(groups_.outputs, id, &Output::id) - groups_.outputs.begin();
}

void Grouping::AddSet(std::set<size_t> keys) {
  if (keys_ > kMostKeysOfSets) Fail("grouping sets take at most {} keys", kMostKeysOfSets);
  if (std::ranges::count(groups_.grouping_sets, keys) == 0) groups_.grouping_sets.push_back(std::move(keys));
}

// grouping(key, ...) or GROUPING__ID: a bit for each key that is left out, with the last key's lowest.
Scalar Grouping::GroupingBits(const Scalar& call) {
  const bool has_sets = !groups_.grouping_sets.empty() && keys_ > 0;
  const Scalar all = has_sets ? analyzer_.AddOutput(groups_, GroupingId()) : Long(0);
  Scalar bits = call.arguments.empty() ? all : Long(0);
  for (const Scalar& key : call.arguments) {
    size_t index = 0;
    while (index < keys_ && !Same(groups_.outputs[index].value, key)) ++index;
    if (index == keys_) Fail("grouping takes keys of GROUP BY, and {} is none", ToText(key));
    const Scalar mask = Long(has_sets ? Int128{1} << (keys_ - 1 - index) : 1);
    Scalar bit = Bind({"div", Arguments(Bind({"&", {all, mask}}), mask)});
    bits = Bind({"+", Arguments(Bind({"*", Arguments(std::move(bits), Long(2))}), std::move(bit))});
  }
  return bits;
}

void Grouping::Rewrite(Scalar& scalar) {
  const auto is_this = [&](const Output& output) { return Same(output.value, scalar); };
  if (scalar.kind == Kind::kAggregate && scalar.name.starts_with("grouping")) {
    scalar = GroupingBits(scalar);
  } else if (scalar.IsLiteral()) {
    return;
  } else if (scalar.kind == Kind::kAggregate || std::ranges::any_of(groups_.outputs, is_this)) {
    if (std::ranges::any_of(scalar.arguments, SpansRows))
      Fail("an aggregate cannot hold another, or a window function; use a subquery");
    scalar = analyzer_.AddOutput(groups_, std::move(scalar));
  } else if (scalar.kind == Kind::kColumn) {
    Fail("the column {} differs within a group; add it to GROUP BY or put it in an aggregate", scalar.name);
  } else {
    RewriteChildren(scalar, [&](Scalar& child) { Rewrite(child); });
  }
}

void Grouping::Finish(const std::function<void(Scalar&)>& prepare) {
  if (keys_ == 0) groups_.grouping_sets.clear();
  if (!groups_.grouping_sets.empty()) analyzer_.AddOutput(groups_, GroupingId());
  if (groups_.outputs.empty()) analyzer_.AddOutput(groups_, Bind({"count"}));

  Step compute = {.kind = Step::Kind::kCompute};
  std::vector<Scalar> keys;
  std::vector<SortKey> sequence;
  for (auto& [id, value] : groups_.outputs) {
    if (prepare) prepare(value);
    const bool is_key = keys.size() < keys_;
    const bool is_set = !is_key && value.name == "grouping__id";
    if (is_key || is_set) sequence.push_back({ColumnRef(id, value.type, ToText(value))});
    if (is_key) keys.push_back(value = value.kind == Kind::kColumn ? value : analyzer_.AddOutput(compute, value));
    if (is_set) value.arguments = keys;
    if (value.aggregator && value.aggregator->takes_rank) value.arguments.push_back(RankOf(relation_.sequence));
  }
  Stack(relation_.step, std::move(compute));
  Stack(relation_.step, std::move(groups_));
  relation_.origin.reset();
  relation_.sequence = std::move(sequence);
  relation_.shows_sequence = true;
}

void ApplyDistinct(Analyzer& analyzer, Relation& relation) {
  Grouping grouping(analyzer, relation);
  for (const NamedColumn& column : relation.columns) grouping.AddKey(column.Ref());
  for (NamedColumn& column : relation.columns) {
    Scalar key = column.Ref();
    grouping.Rewrite(key);
    column.id = key.column;
  }
  grouping.Finish();
}

}  // namespace forager::engine
