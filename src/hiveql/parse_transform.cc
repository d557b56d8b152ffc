// SELECT TRANSFORM, MAP and REDUCE.
#include "hiveql/grammar.h"

namespace forager::hiveql {
namespace {

Storage ParseRowFormat(Parser& in) {
  Table table;
  if (in.At("row format")) ParseStorage(in, table);
  in.Refuse({"recordwriter", "recordreader"});
  return std::move(table.storage);
}

// A column is a STRING unless a type follows its name.
Column ParseOutput(Parser& in) {
  Column column = {.name = in.Name("a column name"), .type = {TypeKind::kString}};
  const bool at_clause = in.AtAny({"row format", "recordreader", "limit"}) || in.At("by", 1);
  if (in.AtName() && !at_clause) column.type = ParseType(in);
  return column;
}

}  // namespace

void ParseTransform(Parser& in, Select& select) {
  const bool in_parentheses = in.Accept("select transform (");
  if (!in_parentheses) in.Take();
  for (Expression& item : in.List(ParseStarOrExpression)) select.items.push_back({std::move(item)});
  if (in_parentheses) in.Expect(")");

  Transform& transform = select.transform.emplace();
  transform.input = ParseRowFormat(in);
  in.Expect("using");
  transform.command = in.String("a command");
  if (in.Accept("as")) transform.columns = in.At("(") ? in.Parenthesized(ParseOutput) : in.List(ParseOutput);
  transform.output = ParseRowFormat(in);
}

}  // namespace forager::hiveql
