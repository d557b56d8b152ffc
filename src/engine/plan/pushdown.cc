#include "engine/plan/pushdown.h"

#include <algorithm>
#include <map>

namespace forager::engine {
namespace {

using Conditions = std::vector<Scalar>;
using hiveql::JoinKind;

void AddConjuncts(Scalar condition, Conditions& out) {
  if (!condition.IsOperator("and")) return out.push_back(std::move(condition));
  for (Scalar& part : condition.arguments) AddConjuncts(std::move(part), out);
}

void CollectProvided(const Step& step, ColumnSet& columns) {
  for (const Output& output : step.outputs) columns.insert(output.id);
  if (step.kind == Step::Kind::kAggregate || step.kind == Step::Kind::kUnion) return;
  for (const Step& input : step.inputs) CollectProvided(input, columns);
}

// Takes from `conditions` those that `step` has all the columns for.
Conditions TakeFor(const Step& step, Conditions& conditions) {
  ColumnSet provided;
  if (!conditions.empty()) CollectProvided(step, provided);
  Conditions taken;
  Conditions left;
  for (Scalar& condition : conditions) (UsesOnly(condition, provided) ? taken : left).push_back(std::move(condition));
  conditions = std::move(left);
  return taken;
}

void Replace(Scalar& scalar, const std::map<ColumnId, const Scalar*>& columns) {
  if (scalar.kind == Scalar::Kind::kColumn) {
    scalar = *columns.at(scalar.column);
  } else {
    for (Scalar& argument : scalar.arguments) Replace(argument, columns);
  }
}

void PushConditions(Step& step, Conditions conditions);

// A side whose rows may come out padded with NULLs takes the join's own conditions, and a side whose rows all survive
// the join takes those from above.
void PushIntoJoin(Step& join, Conditions& above) {
  Conditions own;
  for (Scalar& condition : join.conditions) AddConjuncts(std::move(condition), own);
  if (join.join == JoinKind::kInner) {
    own.insert(own.end(), std::make_move_iterator(above.begin()), std::make_move_iterator(above.end()));
    above.clear();
  }
  Conditions none;
  const bool keeps_left = join.join == JoinKind::kLeft || join.join == JoinKind::kLeftSemi;
  Conditions& left = join.join == JoinKind::kFull ? none : keeps_left ? above : own;
  Conditions& right = join.join == JoinKind::kFull ? none : join.join == JoinKind::kRight ? above : own;
  PushConditions(join.inputs[0], TakeFor(join.inputs[0], left));
  PushConditions(join.inputs[1], TakeFor(join.inputs[1], right));
  join.conditions = std::move(own);
}

void PushIntoUnion(Step& step, const Conditions& conditions) {
  for (size_t i = 0; i < step.inputs.size(); ++i) {
    std::map<ColumnId, const Scalar*> columns;
    for (size_t j = 0; j < step.outputs.size(); ++j) columns[step.outputs[j].id] = &step.rows[i][j];
    Conditions renamed = conditions;
    for (Scalar& condition : renamed) Replace(condition, columns);
    PushConditions(step.inputs[i], std::move(renamed));
  }
}

// Makes `step` give only the rows that meet `conditions`.
void PushConditions(Step& step, Conditions conditions) {
  const auto is_window = [](const Output& output) { return output.value.kind == Scalar::Kind::kWindow; };
  if (step.kind == Step::Kind::kScan) {
    step.conditions = std::move(conditions);
    return;
  }
  if (step.kind == Step::Kind::kUnion) return PushIntoUnion(step, conditions);
  if (step.kind == Step::Kind::kFilter) {
    for (Scalar& condition : step.conditions) AddConjuncts(std::move(condition), conditions);
    Step input = std::move(step.inputs[0]);
    step = std::move(input);
    return PushConditions(step, std::move(conditions));
  }
  if (step.kind == Step::Kind::kJoin) {
    PushIntoJoin(step, conditions);
  } else if (!step.inputs.empty()) {
    const bool passes =
        step.kind != Step::Kind::kAggregate && !step.limit && std::ranges::none_of(step.outputs, is_window);
    PushConditions(step.inputs[0], passes ? TakeFor(step.inputs[0], conditions) : Conditions());
  }
  if (!conditions.empty()) Stack(step, {.kind = Step::Kind::kFilter, .conditions = std::move(conditions)});
}

// A LIMIT with no ORDER BY takes the first rows in source order.
void PushLimits(Step& step) {
  for (Step& input : step.inputs) PushLimits(input);
  if (step.kind != Step::Kind::kOrder || !step.order.empty()) return;
  Step* scan = StreamedScan(step.inputs[0]);
  if (scan == nullptr) return;
  scan->serial = true;
  const Step* below = step.inputs.data();
  while (below->kind == Step::Kind::kCompute) below = below->inputs.data();
  if (below == scan && scan->conditions.empty() && step.offset <= UINT64_MAX - *step.limit) {
    scan->limit = step.offset + *step.limit;
  }
}

template <typename T>
void KeepMarked(std::vector<T>& items, const std::vector<bool>& keep) {
  std::vector<T> kept;
  for (size_t i = 0; i < items.size(); ++i) {
    if (keep[i]) kept.push_back(std::move(items[i]));
  }
  items = std::move(kept);
}

// `needed` grows on the way down. Ids are unique, so what one input needs means nothing to another.
void Prune(Step& step, ColumnSet& needed) {
  for (const Scalar& condition : step.conditions) CollectColumns(condition, needed);
  for (const SortKey& key : step.order) CollectColumns(key.value, needed);

  std::vector<bool> keep;
  for (const Output& output : step.outputs) {
    const bool is_group = step.kind == Step::Kind::kAggregate && output.value.kind != Scalar::Kind::kAggregate;
    keep.push_back(is_group || needed.contains(output.id));
  }
  const bool needs_a_column = step.kind == Step::Kind::kAggregate || step.kind == Step::Kind::kUnion;
  if (needs_a_column && std::ranges::count(keep, true) == 0) keep[0] = true;
  KeepMarked(step.outputs, keep);
  KeepMarked(step.table_columns, keep);
  for (std::vector<Scalar>& row : step.rows) {
    KeepMarked(row, keep);
    for (const Scalar& value : row) CollectColumns(value, needed);
  }

  for (const Output& output : step.outputs) CollectColumns(output.value, needed);
  for (Step& input : step.inputs) Prune(input, needed);
  if (step.kind == Step::Kind::kCompute && step.outputs.empty()) {
    Step input = std::move(step.inputs[0]);
    step = std::move(input);
  }
}

}  // namespace

void PushDown(Relation& relation) {
  PushConditions(relation.step, {});
  ColumnSet needed;
  for (const NamedColumn& column : relation.columns) needed.insert(column.id);
  if (relation.origin) needed.insert(*relation.origin);
  Prune(relation.step, needed);
  PushLimits(relation.step);
}

}  // namespace forager::engine
