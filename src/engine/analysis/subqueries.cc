#include "engine/analysis/subqueries.h"

#include <algorithm>

#include "engine/functions/coercion.h"

namespace forager::engine {

Scalar Subqueries::Analyze(const hiveql::Expression& subquery, const Scope& scope) {
  Scalar stand_in = {.kind = Scalar::Kind::kSubquery, .type = {TypeKind::kBoolean}, .name = "subquery"};
  std::vector<ColumnId> parameters;
  Relation relation = analyzer_.Analyze(*subquery.query, [&](const std::string& qualifier, const std::string& name) {
    std::optional<Scalar> column = scope.Find(qualifier, name);
    if (!column) return column;
    stand_in.arguments.push_back(*column);
    column->column = parameters.emplace_back(analyzer_.NewId());
    return column;
  });

  Scalar test = Operator(subquery.text.empty() ? "value" : subquery.text, {TypeKind::kBoolean}, {});
  if (test.name != "exists") {
    if (relation.columns.size() != 1) Fail("this subquery must give one column, not {}", relation.columns.size());
    std::vector<Scalar> sides = {relation.columns[0].Ref()};
    if (test.name == "in") {
      sides.push_back(scope.Analyze(subquery.arguments[0]));
      UnifyForComparison(sides);
      stand_in.arguments.push_back(std::move(sides[1]));
    } else {
      stand_in.type = test.type = sides[0].type;
    }
    test.arguments = Arguments(std::move(sides[0]));
  }
  stand_in.column = all_.size();
  all_.push_back({std::move(relation.step), std::move(test), std::move(parameters)});
  return stand_in;
}

void Subqueries::Place(Scalar& value, Relation& relation) {
  if (!Contains(value, Scalar::Kind::kSubquery)) return;
  RewriteChildren(value, [&](Scalar& child) { Place(child, relation); });
  if (value.kind != Scalar::Kind::kSubquery) return;
  Subquery& subquery = all_[value.column];
  if (!std::exchange(subquery.placed, true)) {
    Step given = {.kind = Step::Kind::kCompute};
    for (size_t i = 0; i < value.arguments.size(); ++i) {
      const bool is_parameter = i < subquery.parameters.size();
      const Output& output = given.outputs.emplace_back(is_parameter ? subquery.parameters[i] : analyzer_.NewId(),
                                                        std::move(value.arguments[i]));
      if (!is_parameter)
        subquery.test.arguments.insert(subquery.test.arguments.begin(),
                                       ColumnRef(output.id, output.value.type, ToText(output.value)));
    }
    Stack(relation.step, std::move(given));
    Step step = {.kind = Step::Kind::kSubquery};
    subquery.result = analyzer_.AddOutput(step, std::move(subquery.test));
    Stack(relation.step, std::move(step));
    relation.step.inputs.push_back(std::move(subquery.step));
  }
  if (!subquery.result) Fail("this subquery serves both inside and outside an aggregate; write it out in each place");
  value = *subquery.result;
}

void Subqueries::Forget() {
  for (Subquery& subquery : all_) subquery.result.reset();
}

}  // namespace forager::engine
