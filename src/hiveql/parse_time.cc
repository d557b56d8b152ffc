// Intervals, and the other operands of time that have a syntax of their own.
#include "hiveql/grammar.h"

namespace forager::hiveql {
namespace {

Expression ParseExtract(Parser& in, Position position) {
  if (!in.AtAny({"year", "quarter", "month", "week", "day", "dayofweek", "hour", "minute", "second"})) {
    in.FailExpected("a part of a date, such as YEAR");
  }
  const std::string& part = in.Take().text;
  in.Expect("from");
  Expression call = MakeCall(part == "week" ? "weekofyear" : part, position, ParseExpression(in));
  in.Expect(")");
  return call;
}

}  // namespace

// Hive reads `1 day` as an interval, and not as a value with an alias.
Expression WithIntervalUnit(Parser& in, Expression amount) {
  if (in.At(Token::Kind::kWord) && in.AtAny({"year", "years", "month", "months", "day", "days", "hour", "hours",
                                             "minute", "minutes", "second", "seconds"})) {
    FailAt(in.Here(), "INTERVAL is not supported; if this is an alias, put AS before it");
  }
  return amount;
}

std::optional<Expression> ParseTimeOperand(Parser& in) {
  const Position position = in.Here();
  if (in.Accept("extract (")) return ParseExtract(in, position);
  if (in.At("interval") && (in.At(Token::Kind::kString, 1) || in.At(Token::Kind::kNumber, 1) || in.At("(", 1))) {
    in.FailUnsupported("INTERVAL");
  }
  if (in.AtAny({"current_date", "current_timestamp"}) && !in.At("(", 1)) return MakeCall(in.Take().text, position);
  return std::nullopt;
}

}  // namespace forager::hiveql
