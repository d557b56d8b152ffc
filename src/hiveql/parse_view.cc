// CREATE VIEW, CREATE TEMPORARY MACRO and CREATE FUNCTION.
#include "base/text.h"
#include "hiveql/grammar.h"

namespace forager::hiveql {
namespace {

Column ParseViewColumn(Parser& in) {
  return {.name = ParseColumnName(in), .comment = in.Accept("comment") ? in.String("a comment") : ""};
}

// From the next token to the last, with the comments between.
std::string RestAsWritten(const Parser& in) {
  size_t last = 0;
  while (!in.At(Token::Kind::kEnd, last + 1)) ++last;
  return in.At(Token::Kind::kEnd) ? "" : std::string(in.Peek().written.begin(), in.Peek(last).written.end());
}

void CheckBody(const Expression& part, const std::vector<Column>& parameters) {
  if (part.query || part.window || part.kind == Expression::Kind::kStar)
    FailAt(part.position, "a macro cannot hold a subquery, OVER or *");
  if (part.kind == Expression::Kind::kName && !FindColumn(parameters, part.text)) {
    FailAt(part.position, "a macro can use only its parameters, and has none called {}{}", part.text,
           DidYouMean(part.text, ColumnNames(parameters)));
  }
  for (const Expression& argument : part.arguments) CheckBody(argument, parameters);
}

}  // namespace

CreateView ParseCreateView(Parser& in, bool or_replace) {
  CreateView view{.if_taken = or_replace ? CreateView::IfTaken::kReplace : CreateView::IfTaken::kFail};
  if (or_replace && in.At("if not exists")) FailAt(in.Here(), "say either OR REPLACE or IF NOT EXISTS");
  if (in.Accept("if not exists")) view.if_taken = CreateView::IfTaken::kKeep;
  view.name = ParseNewTableName(in);
  if (in.At("(")) view.columns = in.Parenthesized(ParseViewColumn);
  if (in.Accept("comment")) view.properties.Set("comment", in.String("a comment"));
  in.Refuse({"partitioned on"});
  if (in.Accept("tblproperties")) view.properties.Override(ParseProperties(in));
  ParseViewQuery(in, view);
  return view;
}

void ParseViewQuery(Parser& in, CreateView& view) {
  in.Expect("as");
  view.text = RestAsWritten(in);
  view.query = ParseQuery(in);
}

CreateMacro ParseCreateMacro(Parser& in) {
  const Position position = in.Here();
  CreateMacro create{.name = in.Name("a macro's name"), .position = position};
  if (!in.Accept("( )")) create.macro.parameters = ParseColumns(in);
  create.macro.body = ParseExpression(in);
  CheckBody(create.macro.body, create.macro.parameters);
  return create;
}

void RefuseJavaFunction(Parser& in) {
  const TableName function = ParseTableName(in);
  in.Expect("as");
  const std::string java_class = in.String("a class name");
  FailAt(function.position,
         "forager has no Java, so it cannot run the function {}, of the class {}; write it as a TEMPORARY MACRO, or as "
         "a script for TRANSFORM",
         function.name, Quote(java_class, 200));
}

}  // namespace forager::hiveql
