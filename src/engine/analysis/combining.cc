#include "engine/analysis/combining.h"

#include <algorithm>

#include "base/text.h"
#include "engine/analysis/grouping.h"
#include "engine/functions/coercion.h"

namespace forager::engine {
namespace {

using hiveql::JoinKind;

// USING: matches each of the columns, and puts one for both sides ahead of all others.
void Share(Analyzer& analyzer, const hiveql::Source& join, const Relation& left, const Relation& right,
           Relation& joined) {
  Step compute = {.kind = Step::Kind::kCompute};
  std::vector<NamedColumn> shared;
  for (const hiveql::Expression& name : join.shared) {
    const std::vector<Scalar> sides = {analyzer.ScopeOf(left).Analyze(name), analyzer.ScopeOf(right).Analyze(name)};
    joined.step.conditions.push_back(At(name.position, [&] { return Bind({"=", sides}); }));
    const Scalar value =
        analyzer.AddOutput(compute, join.join == JoinKind::kFull ? Bind({"coalesce", sides})
                                                                 : sides[join.join == JoinKind::kRight ? 1 : 0]);
    const bool is_left = join.join != JoinKind::kFull && join.join != JoinKind::kRight;
    shared.push_back({"", name.text, value.type, is_left ? sides[0].column : value.column});
    for (NamedColumn& column : joined.columns) column.hidden |= column.name == name.text;
  }
  joined.columns.insert(joined.columns.begin(), shared.begin(), shared.end());
  Stack(joined.step, std::move(compute));
}

std::vector<NamedColumn> CommonColumns(const hiveql::SetOperation& set, const std::vector<Relation>& parts) {
  std::vector<NamedColumn> columns = parts[0].columns;
  for (const Relation& part : parts) {
    if (part.columns.size() != columns.size())
      hiveql::FailAt(set.position, "the queries on either side have {} and {} columns", columns.size(),
                     part.columns.size());
    for (size_t i = 0; i < columns.size(); ++i)
      columns[i].type = At(set.position, [&] { return CommonType(columns[i].type, part.columns[i].type); });
  }
  return columns;
}

}  // namespace

Relation Join(Analyzer& analyzer, const hiveql::Source& join, Relation left, Relation right) {
  Relation joined = {
      .step = {.kind = Step::Kind::kJoin, .join = join.join}, .columns = left.columns, .sequence = left.sequence};
  joined.step.inputs.push_back(std::move(left.step));
  joined.step.inputs.push_back(std::move(right.step));
  std::ranges::copy(right.columns, std::back_inserter(joined.columns));
  if (join.condition) {
    Scope scope = analyzer.ScopeOf(joined);
    scope.extras.reporter = nullptr;
    Scalar condition = scope.AnalyzeRowWise(*join.condition, "ON");
    joined.step.conditions.push_back(At(join.condition->position, [&] { return AsCondition(std::move(condition)); }));
  }
  if (join.join == JoinKind::kLeftSemi) {
    joined.columns.resize(left.columns.size());
  } else {
    std::ranges::move(right.sequence, std::back_inserter(joined.sequence));
  }
  if (!join.shared.empty()) Share(analyzer, join, left, right, joined);
  return joined;
}

Relation Combine(Analyzer& analyzer, const hiveql::SetOperation& set, std::vector<Relation> parts) {
  const bool is_union = set.kind == hiveql::SetOperation::Kind::kUnion;
  Relation result = {.step = {.kind = Step::Kind::kSet, .set = set.kind, .distinct = set.distinct && !is_union},
                     .columns = CommonColumns(set, parts)};
  for (NamedColumn& column : result.columns) {
    column.id = analyzer.NewId();
    column.qualifier.clear();
    result.step.outputs.push_back({column.id, column.Ref()});
    if (!is_union) result.sequence.push_back({column.Ref()});
  }
  result.shows_sequence = !is_union;
  if (is_union && std::ranges::all_of(parts, [](const Relation& part) { return part.origin.has_value(); })) {
    result.origin = analyzer.NewId();
    result.step.outputs.push_back({*result.origin, result.Origin()});
    result.sequence = {{result.Origin()}};
  }
  for (Relation& part : parts) {
    std::vector<Scalar>& values = result.step.rows.emplace_back();
    for (const NamedColumn& column : part.columns)
      values.push_back(Cast(column.Ref(), result.columns[values.size()].type));
    if (result.origin) values.push_back(part.Origin());
    result.step.inputs.push_back(std::move(part.step));
  }
  if (is_union && set.distinct) ApplyDistinct(analyzer, result);
  return result;
}

}  // namespace forager::engine
