// Operators, by precedence climbing.
#include "hiveql/grammar.h"

namespace forager::hiveql {
namespace {

using Kind = Expression::Kind;

// Hive's order, from the loosest. Unlike standard SQL's, IS NULL binds tighter than arithmetic.
enum Precedence { kOr, kAnd, kNot, kEquality, kComparison, kBitOr, kBitAnd, kConcat, kSum, kProduct, kXor, kIs, kSign };

struct Infix {
  enum class Form { kBinary, kRun, kIn, kBetween, kSuffix, kUnfinished };

  std::string_view phrase;
  Precedence precedence;
  std::string_view function;
  Form form = Form::kBinary;
  bool negated = false;
};

using Form = Infix::Form;

constexpr Infix kInfixes[] = {
    {"or", kOr, "or", Form::kRun},
    {"and", kAnd, "and", Form::kRun},
    {"=", kEquality, "="},
    {"==", kEquality, "="},
    {"<>", kEquality, "<>"},
    {"!=", kEquality, "<>"},
    {"<=>", kEquality, "<=>"},
    {"is not distinct from", kEquality, "<=>"},
    {"is distinct from", kEquality, "<=>", Form::kBinary, true},
    {"<", kComparison, "<"},
    {"<=", kComparison, "<="},
    {">", kComparison, ">"},
    {">=", kComparison, ">="},
    {"like any", kComparison, "likeany", Form::kIn},
    {"like all", kComparison, "likeall", Form::kIn},
    {"not like any", kComparison, "likeany", Form::kIn, true},
    {"not like all", kComparison, "likeall", Form::kIn, true},
    {"like", kComparison, "like"},
    {"not like", kComparison, "like", Form::kBinary, true},
    {"rlike", kComparison, "rlike"},
    {"not rlike", kComparison, "rlike", Form::kBinary, true},
    {"regexp", kComparison, "rlike"},
    {"not regexp", kComparison, "rlike", Form::kBinary, true},
    {"in", kComparison, "in", Form::kIn},
    {"not in", kComparison, "in", Form::kIn, true},
    {"between", kComparison, "between", Form::kBetween},
    {"not between", kComparison, "between", Form::kBetween, true},
    {"|", kBitOr, "|"},
    {"&", kBitAnd, "&"},
    {"||", kConcat, "concat", Form::kRun},
    {"+", kSum, "+"},
    {"-", kSum, "-"},
    {"*", kProduct, "*"},
    {"/", kProduct, "/"},
    {"%", kProduct, "%"},
    {"div", kProduct, "div"},
    {"^", kXor, "^"},
    {"is null", kIs, "isnull", Form::kSuffix},
    {"is not null", kIs, "isnotnull", Form::kSuffix},
    {"is true", kIs, "istrue", Form::kSuffix},
    {"is not true", kIs, "isnottrue", Form::kSuffix},
    {"is false", kIs, "isfalse", Form::kSuffix},
    {"is not false", kIs, "isnotfalse", Form::kSuffix},
    {"is not", kIs, "", Form::kUnfinished},
    {"is", kIs, "", Form::kUnfinished},
};

Expression ParseAtLeast(Parser& in, int precedence);

const Infix* FindInfix(const Parser& in) {
  if (in.AtAny({",", ")"})) return nullptr;
  for (const Infix& infix : kInfixes) {
    if (in.At(infix.phrase)) return &infix;
  }
  return nullptr;
}

// Not a list whose first item is a subquery, as in IN ((SELECT 1), 2).
bool AtSubquery(const Parser& in) {
  if (!AtQuery(in)) return false;
  int depth = 0;
  for (size_t ahead = 0; in.At("(", 1) && !in.At(Token::Kind::kEnd, ahead); ++ahead) {
    depth += in.At("(", ahead) ? 1 : in.At(")", ahead) ? -1 : 0;
    if (depth == 1 && ahead > 0) return in.At(Token::Kind::kWord, ahead + 1) || in.At(")", ahead + 1);
  }
  return true;
}

// a.field and a[index]
Expression ParseAccessors(Parser& in, Parser::Level& level) {
  Expression value = ParseOperand(in);
  while (in.AtAny({".", "["})) {
    level.Wrap();
    const bool is_field = in.Take().text == ".";
    Expression access{.kind = is_field ? Kind::kField : Kind::kSubscript, .position = in.Here()};
    access.arguments.push_back(std::move(value));
    if (is_field) {
      access.text = in.At(Token::Kind::kQuotedName) ? NameOrPattern(in.Take()) : in.AnyName("a column or field name");
    } else {
      access.arguments.push_back(ParseExpression(in));
      in.Expect("]");
    }
    value = std::move(access);
  }
  return value;
}

Expression ParsePrefixed(Parser& in, Parser::Level& level) {
  const Position position = in.Here();
  if (in.AcceptAny({"not", "!"})) return MakeCall("not", position, ParseAtLeast(in, kNot));
  if (in.Accept("~")) return MakeCall("~", position, ParseAtLeast(in, kSign));
  if (!in.AtAny({"-", "+"})) return ParseAccessors(in, level);
  const bool minus = in.Take().text == "-";
  if (!in.At(Token::Kind::kNumber)) return MakeCall(minus ? "negative" : "positive", position, ParseAtLeast(in, kSign));
  Expression number = ParseOperand(in);
  if (number.kind != Kind::kNumber) return minus ? MakeCall("negative", position, std::move(number)) : number;
  number.position = position;
  if (minus) number.text.insert(0, "-");
  return number;
}

// Adds the operands that follow the operator.
void ParseRightSide(Parser& in, const Infix& infix, std::vector<Expression>& operands) {
  const auto add_operand = [&] { operands.push_back(ParseAtLeast(in, infix.precedence + 1)); };
  switch (infix.form) {
    case Form::kBinary:
      if (in.AtAny({"any (", "all (", "some ("})) in.Refuse({"any", "all", "some"});
      return add_operand();
    case Form::kRun:
      do {
        add_operand();
      } while (in.Accept(infix.phrase));
      return;
    case Form::kIn:
      for (Expression& item : in.Parenthesized(ParseExpression)) operands.push_back(std::move(item));
      return;
    case Form::kBetween:
      add_operand();
      in.Expect("and");
      return add_operand();
    case Form::kUnfinished:
      in.FailExpected("NULL, TRUE, FALSE or DISTINCT FROM");
    case Form::kSuffix:
      return;
  }
}

Expression ParseAtLeast(Parser& in, int precedence) {
  Parser::Level level(in);
  Expression left = ParsePrefixed(in, level);
  for (const Infix* infix = FindInfix(in); infix != nullptr && infix->precedence >= precedence; infix = FindInfix(in)) {
    const Position position = in.Here();
    level.Wrap();
    in.Expect(infix->phrase);
    left = MakeCall(infix->function, position, std::move(left));
    if (infix->function == "in" && AtSubquery(in)) {
      left.kind = Kind::kSubquery;
      left.query = ParseSubquery(in);
    } else {
      ParseRightSide(in, *infix, left.arguments);
    }
    if (infix->negated) {
      level.Wrap();
      left = MakeCall("not", position, std::move(left));
    }
  }
  return left;
}

}  // namespace

Expression ParseExpression(Parser& in) { return ParseAtLeast(in, kOr); }

}  // namespace forager::hiveql
