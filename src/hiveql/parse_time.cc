// Intervals, and the other operands of time that have a syntax of their own.
#include "hiveql/grammar.h"

namespace forager::hiveql {
namespace {

using Kind = Expression::Kind;

// Takes one of the units, or its plural.
std::optional<std::string> AcceptUnit(Parser& in, std::initializer_list<std::string> units) {
  for (const std::string& unit : units) {
    if (in.Accept(unit) || in.Accept(unit + "s")) return unit;
  }
  return std::nullopt;
}

std::string ParseUnit(Parser& in) {
  const auto unit = AcceptUnit(in, {"year", "quarter", "month", "week", "day", "hour", "minute", "second"});
  if (!unit) in.FailExpected("a part of a date, such as YEAR");
  return *unit;
}

Expression ParseExtract(Parser& in, Position position) {
  const std::string part = in.Accept("dayofweek") ? "dayofweek" : ParseUnit(in);
  in.Expect("from");
  Expression call = MakeCall(part == "week" ? "weekofyear" : part, position, ParseExpression(in));
  in.Expect(")");
  return call;
}

// Whether the call of floor that starts here ends in TO and a unit.
bool AtFloorToUnit(const Parser& in) {
  if (!in.At("floor (")) return false;
  size_t end = 2;
  for (int depth = 1; !in.At(Token::Kind::kEnd, end); ++end) {
    depth += in.At("(", end) ? 1 : in.At(")", end) ? -1 : 0;
    if (depth == 0 || depth > kMaxNesting) break;
  }
  return in.At("to", end - 2);
}

Expression ParseFloor(Parser& in, Position position) {
  in.Expect("floor (");
  Expression time = ParseExpression(in);
  in.Expect("to");
  Expression call = MakeCall("floor_" + ParseUnit(in), position, std::move(time));
  in.Expect(")");
  return call;
}

std::optional<std::string> AcceptIntervalUnit(Parser& in) {
  std::optional<std::string> unit = AcceptUnit(in, {"year", "month", "day", "hour", "minute", "second"});
  if (unit == "year" && in.AcceptAny({"to month", "to months"})) return "year to month";
  if (unit == "day" && in.AcceptAny({"to second", "to seconds"})) return "day to second";
  return unit;
}

Expression MakeInterval(Position position, std::string unit, Expression amount) {
  return MakeCall("internal_interval", position,
                  Expression{.kind = Kind::kString, .position = position, .text = std::move(unit)}, std::move(amount));
}

Expression ParseInterval(Parser& in, Position position) {
  Expression amount{.kind = Kind::kString, .position = in.Here()};
  if (in.Accept("(")) {
    amount = ParseExpression(in);
    in.Expect(")");
  } else {
    if (in.Accept("-")) amount.text = "-";
    amount.text += in.Take().text;
  }
  const std::optional<std::string> unit = AcceptIntervalUnit(in);
  if (!unit) in.FailExpected("YEAR, MONTH, DAY, HOUR, MINUTE, SECOND, YEAR TO MONTH or DAY TO SECOND");
  return MakeInterval(position, *unit, std::move(amount));
}

// Elsewhere the word may be a column's name.
bool AtInterval(const Parser& in) {
  if (!in.At("interval")) return false;
  if (in.At(Token::Kind::kString, 1) || in.At(Token::Kind::kNumber, 1) || in.At("(", 1)) return true;
  return in.At("-", 1) && in.At(Token::Kind::kNumber, 2) &&
         in.AtAny({"year", "month", "day", "hour", "minute", "second"}, 3);
}

}  // namespace

// Hive reads `1 day` and `(1) day` as intervals, but in `1L day` and `(1 + 1) day` the unit is an alias.
Expression WithIntervalUnit(Parser& in, Expression amount) {
  const bool is_plain_number = amount.kind == Kind::kNumber && !amount.text.starts_with('-') &&
                               amount.text.find_first_of("ysld") == std::string::npos;
  if (!in.At(Token::Kind::kWord) || (!is_plain_number && amount.kind != Kind::kString)) return amount;
  const std::optional<std::string> unit = AcceptIntervalUnit(in);
  const Position position = amount.position;
  return unit ? MakeInterval(position, *unit, std::move(amount)) : std::move(amount);
}

std::optional<Expression> ParseTimeOperand(Parser& in) {
  const Position position = in.Here();
  if (in.Accept("extract (")) return ParseExtract(in, position);
  if (in.At(Token::Kind::kString, 1)) in.Refuse({"timestamplocaltz"});
  if (AtFloorToUnit(in)) return ParseFloor(in, position);
  if (AtInterval(in)) {
    in.Take();
    return ParseInterval(in, position);
  }
  if (in.AtAny({"current_date", "current_timestamp"}) && !in.At("(", 1)) return MakeCall(in.Take().text, position);
  return std::nullopt;
}

}  // namespace forager::hiveql
