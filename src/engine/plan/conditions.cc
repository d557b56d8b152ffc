#include "engine/plan/conditions.h"

#include <algorithm>
#include <map>

namespace forager::engine {
namespace {

using Conditions = std::vector<Scalar>;
using Meanings = std::map<ColumnId, const Scalar*>;
using hiveql::JoinKind;

void Push(Step& step, Conditions conditions);

void AddConjuncts(Scalar condition, Conditions& out) {
  if (!condition.IsOperator("and")) return out.push_back(std::move(condition));
  for (Scalar& part : condition.arguments) AddConjuncts(std::move(part), out);
}

void CollectProvided(const Step& step, ColumnSet& columns) {
  for (const Output& output : step.outputs) columns.insert(output.id);
  if (step.kind == Step::Kind::kAggregate || step.kind == Step::Kind::kSet) return;
  if (step.inputs.empty()) columns.insert(step.origin);
  for (const Step& input : step.inputs) CollectProvided(input, columns);
}

ColumnSet Provided(const Step& step) {
  ColumnSet columns;
  CollectProvided(step, columns);
  return columns;
}

Conditions TakeIf(Conditions& conditions, const std::function<bool(const Scalar&)>& test) {
  Conditions taken;
  Conditions left;
  for (Scalar& condition : conditions) (test(condition) ? taken : left).push_back(std::move(condition));
  conditions = std::move(left);
  return taken;
}

// Takes those that need only `columns`, and may see more or fewer rows than now.
Conditions TakeMovable(Conditions& conditions, const ColumnSet& columns) {
  return TakeIf(conditions, [&](const Scalar& one) { return !IsVolatile(one) && UsesOnly(one, columns); });
}

void Replace(Scalar& scalar, const Meanings& meanings) {
  if (scalar.kind != Scalar::Kind::kColumn) {
    for (Scalar& argument : scalar.arguments) Replace(argument, meanings);
  } else if (const auto meaning = meanings.find(scalar.column); meaning != meanings.end()) {
    scalar = *meaning->second;
  }
}

// Whether no row passes in which all of `columns` are NULL.
bool RejectsNulls(const Scalar& condition, const ColumnSet& columns) {
  static const std::set<std::string_view> kStrict = {"=", "<>", "<", "<=", ">", ">=", "isnotnull"};
  const auto is_one = [&](const Scalar& value) {
    return value.kind == Scalar::Kind::kColumn && columns.contains(value.column);
  };
  if (condition.name == "in" || condition.name == "between" || condition.name == "like")
    return !condition.arguments.empty() && is_one(condition.arguments[0]);
  return kStrict.contains(condition.name) && std::ranges::any_of(condition.arguments, is_one);
}

// An outer join need not pad the rows that a condition above it would drop.
JoinKind Narrowed(JoinKind join, const Conditions& above, const ColumnSet& left, const ColumnSet& right) {
  if (join == JoinKind::kLeftSemi) return join;
  const auto may_be_null = [&](const ColumnSet& side) {
    return std::ranges::none_of(above, [&](const Scalar& condition) { return RejectsNulls(condition, side); });
  };
  const bool keeps_left = (join == JoinKind::kLeft || join == JoinKind::kFull) && may_be_null(right);
  const bool keeps_right = (join == JoinKind::kRight || join == JoinKind::kFull) && may_be_null(left);
  if (keeps_left) return keeps_right ? JoinKind::kFull : JoinKind::kLeft;
  return keeps_right ? JoinKind::kRight : JoinKind::kInner;
}

// With a.day = b.day among the `links`, what `known` says of a.day holds for b.day too, and prunes b's partitions.
Conditions Implied(const Conditions& known, const Conditions& links, const ColumnSet& other_side) {
  Meanings equals;
  for (const Scalar& link : links) {
    const auto is_plain = [](const Scalar& end) {
      return end.kind == Scalar::Kind::kColumn && !end.type.IsFloating() && end.type.IsPrimitive();
    };
    if (!link.IsOperator("=") || !std::ranges::all_of(link.arguments, is_plain)) continue;
    const size_t far = other_side.contains(link.arguments[1].column) ? 1 : 0;
    equals[link.arguments[1 - far].column] = &link.arguments[far];
  }
  Conditions implied = equals.empty() ? Conditions() : known;
  for (Scalar& condition : implied) Replace(condition, equals);
  return TakeMovable(implied, other_side);
}

// A side whose rows may come out padded with NULLs takes the join's own conditions, and a side whose rows all survive
// the join takes those from above.
void PushIntoJoin(Step& join, Conditions& above) {
  const ColumnSet left = Provided(join.inputs[0]);
  const ColumnSet right = Provided(join.inputs[1]);
  join.join = Narrowed(join.join, above, left, right);
  Conditions own;
  for (Scalar& condition : join.conditions) AddConjuncts(std::move(condition), own);
  if (join.join == JoinKind::kInner) std::ranges::move(TakeMovable(above, Provided(join)), std::back_inserter(own));

  Conditions to_left;
  Conditions to_right;
  if (join.join != JoinKind::kFull) {
    const bool keeps_left = join.join == JoinKind::kLeft || join.join == JoinKind::kLeftSemi;
    to_left = TakeMovable(keeps_left ? above : own, left);
    to_right = TakeMovable(join.join == JoinKind::kRight ? above : own, right);
    Conditions for_left = keeps_left ? Conditions() : Implied(to_right, own, left);
    if (join.join != JoinKind::kRight) std::ranges::move(Implied(to_left, own, right), std::back_inserter(to_right));
    std::ranges::move(for_left, std::back_inserter(to_left));
  }
  Push(join.inputs[0], std::move(to_left));
  Push(join.inputs[1], std::move(to_right));
  join.conditions = std::move(own);
}

void PushIntoSet(Step& step, Conditions& above) {
  const Conditions conditions = TakeMovable(above, Provided(step));
  for (size_t i = 0; i < step.inputs.size(); ++i) {
    Meanings meanings;
    for (size_t j = 0; j < step.outputs.size(); ++j) meanings[step.outputs[j].id] = &step.rows[i][j];
    Conditions renamed = conditions;
    for (Scalar& condition : renamed) Replace(condition, meanings);
    Push(step.inputs[i], std::move(renamed));
  }
}

// A condition on keys alone drops whole groups.
Conditions TakeForGroups(const Step& groups, Conditions& above) {
  Meanings meanings;
  ColumnSet keys;
  for (const Output& output : groups.outputs) {
    const Scalar& key = output.value;
    if (key.kind != Scalar::Kind::kColumn || key.type.IsFloating() || !groups.grouping_sets.empty()) continue;
    meanings[output.id] = &key;
    keys.insert(output.id);
  }
  Conditions taken = keys.empty() ? Conditions() : TakeMovable(above, keys);
  for (Scalar& condition : taken) Replace(condition, meanings);
  return taken;
}

// The input's columns on which a condition drops whole partitions of every window.
ColumnSet SafeUnderWindows(const Step& step) {
  ColumnSet safe = Provided(step.inputs[0]);
  for (const Output& output : step.outputs) {
    if (!output.value.window) continue;
    ColumnSet keys;
    for (const Scalar& key : output.value.window->partition_by) {
      if (key.kind == Scalar::Kind::kColumn && !key.type.IsFloating() && safe.contains(key.column))
        keys.insert(key.column);
    }
    safe = std::move(keys);
  }
  return safe;
}

// Conditions on what `compute` makes of partition columns alone, written out so that they can prune.
Conditions TakeForPartitions(const Step& compute, Conditions& above) {
  ColumnSet partition_columns;
  AnyStep(compute, [&](const Step& scan) {
    for (size_t i = 0; i < scan.table_columns.size(); ++i) {
      if (scan.table_columns[i] >= scan.table->columns.size()) partition_columns.insert(scan.outputs[i].id);
    }
    return false;
  });
  Meanings meanings;
  ColumnSet derived = partition_columns;
  for (const Output& output : compute.outputs) {
    if (output.value.window) return {};
    if (IsVolatile(output.value) || !UsesOnly(output.value, partition_columns)) continue;
    meanings[output.id] = &output.value;
    derived.insert(output.id);
  }
  Conditions taken = TakeMovable(above, derived);
  for (Scalar& condition : taken) Replace(condition, meanings);
  return taken;
}

// What the first input of a step of any other kind can take.
Conditions TakeForInput(const Step& step, Conditions& above) {
  if (above.empty() || step.limit) return {};
  if (step.kind == Step::Kind::kAggregate) return TakeForGroups(step, above);
  Conditions taken = TakeMovable(above, SafeUnderWindows(step));
  if (step.kind == Step::Kind::kCompute) std::ranges::move(TakeForPartitions(step, above), std::back_inserter(taken));
  return taken;
}

// Makes `step` give only the rows that meet `conditions`.
void Push(Step& step, Conditions conditions) {
  while (step.kind == Step::Kind::kFilter) {
    for (Scalar& condition : step.conditions) AddConjuncts(std::move(condition), conditions);
    Step input = std::move(step.inputs[0]);
    step = std::move(input);
  }
  if (step.kind == Step::Kind::kScan) {
    const ColumnSet own = Provided(step);
    step.conditions = TakeIf(conditions, [&](const Scalar& condition) { return UsesOnly(condition, own); });
  } else if (step.kind == Step::Kind::kSet) {
    PushIntoSet(step, conditions);
  } else if (step.kind == Step::Kind::kJoin) {
    PushIntoJoin(step, conditions);
  } else if (!step.inputs.empty()) {
    Push(step.inputs[0], TakeForInput(step, conditions));
    if (step.kind == Step::Kind::kSubquery) Push(step.inputs[1], {});
  }
  if (!conditions.empty()) Stack(step, {.kind = Step::Kind::kFilter, .conditions = std::move(conditions)});
}

}  // namespace

void PushConditions(Step& root) { Push(root, {}); }

}  // namespace forager::engine
