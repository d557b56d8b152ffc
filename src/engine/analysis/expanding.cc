#include "engine/analysis/expanding.h"

#include <algorithm>

#include "base/text.h"
#include "engine/functions/table_functions.h"

namespace forager::engine {

std::vector<NamedColumn> Expand(Analyzer& analyzer, Scalar made, std::span<const std::string> names, bool outer,
                                Relation& relation) {
  const Type row = made.type.children[0];
  if (!names.empty() && names.size() != row.children.size()) {
    Fail("this function gives {} ({}), but AS names {}", Counted(row.children.size(), "column"),
         Join(row.field_names, ", "), names.size());
  }
  Step lists = {.kind = Step::Kind::kCompute};
  const Scalar list = analyzer.AddOutput(lists, outer ? AtLeastOneRow(std::move(made)) : std::move(made));
  Stack(relation.step, std::move(lists));

  const Output items = {analyzer.NewId(), list};
  const Output places = {analyzer.NewId(), PlacesOfItems(list)};
  Stack(relation.step, {.kind = Step::Kind::kExpand, .outputs = {items, places}});
  relation.sequence.push_back({ColumnRef(places.id, {TypeKind::kInt}, "place")});

  Step fields = {.kind = Step::Kind::kCompute};
  std::vector<NamedColumn> columns;
  for (size_t i = 0; i < row.children.size(); ++i) {
    const Scalar field = analyzer.AddOutput(fields, BindField(ColumnRef(items.id, row, "item"), row.field_names[i]));
    columns.push_back({"", names.empty() ? row.field_names[i] : names[i], field.type, field.column});
  }
  Stack(relation.step, std::move(fields));
  return columns;
}

void ApplyLateralView(Analyzer& analyzer, const hiveql::Source& view, Relation& relation) {
  At(view.condition->position, [&] {
    Scalar made = analyzer.ScopeOf(relation).AnalyzeTableFunction(*view.condition);
    if (Contains(made, Scalar::Kind::kAggregate) || Contains(made, Scalar::Kind::kWindow))
      Fail("LATERAL VIEW cannot hold an aggregate or window function; compute it in a subquery");
    const bool outer = view.join == hiveql::JoinKind::kLeft;
    for (NamedColumn& column : Expand(analyzer, std::move(made), view.column_aliases, outer, relation))
      relation.columns.emplace_back(std::move(column)).qualifier = view.alias;
  });
}

}  // namespace forager::engine
