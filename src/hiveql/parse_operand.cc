// What operators join: literals, names, calls, CAST, CASE and parentheses.
#include "hiveql/grammar.h"

namespace forager::hiveql {
namespace {

using Kind = Expression::Kind;

Expression MakeCast(Expression value, Type type, Position position) {
  Expression cast{.kind = Kind::kCast, .position = position, .type = std::move(type)};
  cast.arguments.push_back(std::move(value));
  return cast;
}

Expression ParseLiteral(Parser& in) {
  Expression literal{.kind = in.At(Token::Kind::kNumber) ? Kind::kNumber : Kind::kString, .position = in.Here()};
  literal.text = literal.kind == Kind::kNumber ? in.Take().text : in.String("a string");
  return WithIntervalUnit(in, std::move(literal));
}

// Several values make a STRUCT, as in (a, b) IN ((1, 2)).
Expression ParseParentheses(Parser& in) {
  if (in.AtAny({"select", "with", "from"}, 1))
    return {.kind = Kind::kSubquery, .position = in.Here(), .query = ParseSubquery(in)};
  Expression tuple = MakeCall("struct", in.Here());
  tuple.arguments = in.Parenthesized(ParseExpression);
  if (tuple.arguments.size() > 1) return tuple;
  return WithIntervalUnit(in, std::move(tuple.arguments.front()));
}

Expression ParseCast(Parser& in, Position position) {
  Expression value = ParseExpression(in);
  in.Expect("as");
  Type type = ParseType(in);
  in.Expect(")");
  return MakeCast(std::move(value), std::move(type), position);
}

Expression ParseCase(Parser& in, Position position) {
  Expression call = in.At("when") ? MakeCall("when", position) : MakeCall("case", position, ParseExpression(in));
  do {
    in.Expect("when");
    call.arguments.push_back(ParseExpression(in));
    in.Expect("then");
    call.arguments.push_back(ParseExpression(in));
  } while (in.At("when"));
  if (in.Accept("else")) call.arguments.push_back(ParseExpression(in));
  in.Expect("end");
  return call;
}

// As Statement::functions lists a call.
Expression Mention(const Expression& call) {
  Expression mention{.kind = Kind::kName, .position = call.position, .text = call.text};
  if (call.text != "reflect" && call.text != "reflect2" && call.text != "java_method") return mention;
  for (const Expression& argument : call.arguments)
    mention.arguments.push_back(argument.kind == Kind::kString ? argument : Expression());
  return mention;
}

Expression ParseCall(Parser& in) {
  const Token& name = in.Take();
  Expression call = MakeCall(name.text, name.position);
  in.Expect("(");
  if (call.text == "count" && in.At("* )")) in.Take();
  call.distinct = in.Accept("distinct");
  if (!call.distinct) in.Accept("all");
  if (call.distinct || !in.At(")")) call.arguments = in.List(ParseStarOrExpression);
  if (!in.Accept(")")) in.FailExpected("',' or ')'");
  in.Refuse({"ignore nulls", "respect nulls", "within group"});
  if (in.Accept("over")) call.window = ParseOver(in);

  std::optional<Type> type = FindCastFunction(call.text);
  if (type && call.arguments.size() == 1 && !call.distinct && !call.window)
    return MakeCast(std::move(call.arguments.front()), std::move(*type), call.position);
  in.Functions().push_back(Mention(call));
  return call;
}

}  // namespace

Expression ParseOperand(Parser& in) {
  const Position position = in.Here();
  if (in.At(Token::Kind::kNumber) || in.At(Token::Kind::kString)) return ParseLiteral(in);
  if (in.At("(")) return ParseParentheses(in);
  if (in.Accept("null")) return {.kind = Kind::kNull, .position = position};
  if (in.AtAny({"true", "false"})) return {.kind = Kind::kBoolean, .position = position, .text = in.Take().text};
  if (in.Accept("case")) return ParseCase(in, position);
  if (in.Accept("cast (")) return ParseCast(in, position);
  if (std::optional<Expression> time = ParseTimeOperand(in)) return std::move(*time);
  if (in.Accept("exists"))
    return {.kind = Kind::kSubquery, .position = position, .text = "exists", .query = ParseSubquery(in)};
  if (in.AtAny({"date", "timestamp"}) && in.At(Token::Kind::kString, 1)) {
    Type type = ParseType(in);
    Expression text{.kind = Kind::kString, .position = in.Here(), .text = in.String("a string")};
    return MakeCast(std::move(text), std::move(type), position);
  }
  if ((in.AtName() || in.AtAny({"left", "right"})) && in.At("(", 1)) return ParseCall(in);
  if (!in.AtName()) in.FailExpected("an expression");
  return {.kind = Kind::kName, .position = position, .text = NameOrPattern(in.Take())};
}

// In a pattern of column names, \D and \d differ.
std::string NameOrPattern(const Token& name) {
  if (name.text.find('\\') == std::string::npos) return name.text;
  return std::string(name.written.substr(1, name.written.size() - 2));
}

Expression ParseStarOrExpression(Parser& in) {
  Expression star{.kind = Kind::kStar, .position = in.Here()};
  if (in.Accept("*")) return star;
  if (in.AtName() && in.At(".", 1) && in.AtName(2) && in.At(". *", 3)) {  // the database adds nothing
    in.Take();
    in.Expect(".");
  }
  if (!in.AtName() || !in.At(". *", 1)) return ParseExpression(in);
  star.text = in.Take().text;
  in.Expect(". *");
  return star;
}

}  // namespace forager::hiveql
