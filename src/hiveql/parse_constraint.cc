// Constraints. Hive enforces only NOT NULL, DEFAULT and CHECK, and those unless they are disabled.
#include "hiveql/grammar.h"

namespace forager::hiveql {
namespace {

// Returns whether they disable the constraint.
bool SkipOptions(Parser& in) {
  const bool disabled = in.AcceptAny({"disable", "not enforced"});
  if (!disabled) in.AcceptAny({"enable", "enforced"});
  in.AcceptAny({"validate", "novalidate"});
  in.AcceptAny({"rely", "norely"});
  return disabled;
}

void SkipDisabled(Parser& in, Position position, std::string_view kind) {
  if (SkipOptions(in)) return;
  FailAt(position, "forager cannot enforce {}, as Hive would; remove it, or put DISABLE after it", kind);
}

bool SkipCheck(Parser& in) {
  const Position position = in.Here();
  if (!in.At("check (")) return false;
  in.Take();
  in.Parenthesized(ParseExpression);
  SkipDisabled(in, position, "CHECK");
  return true;
}

void SkipReference(Parser& in) {
  in.Expect("references");
  ParseTableName(in);
  in.Parenthesized(ParseColumnName);
}

bool SkipColumnConstraint(Parser& in) {
  const Position position = in.Here();
  if (in.Accept("not null")) {
    SkipDisabled(in, position, "NOT NULL");
  } else if (in.Accept("default")) {
    ParseExpression(in);
    SkipDisabled(in, position, "DEFAULT");
  } else if (in.At("references")) {
    SkipReference(in);
    SkipOptions(in);
  } else if (in.AcceptAny({"primary key", "unique"})) {
    SkipOptions(in);
  } else {
    return SkipCheck(in);
  }
  return true;
}

}  // namespace

void SkipColumnConstraints(Parser& in) {
  while (true) {
    const bool named = in.Accept("constraint");
    if (named) in.Name("a constraint's name");
    if (SkipColumnConstraint(in)) continue;
    if (named) in.FailExpected("a constraint");
    return;
  }
}

bool SkipTableConstraint(Parser& in) {
  const bool named = in.At("constraint") && in.AtAny({"primary key", "foreign key", "unique (", "check ("}, 2);
  if (named) {
    in.Take();
    in.Name("a constraint's name");
  }
  if (!in.AtAny({"primary key", "foreign key", "unique ("})) return SkipCheck(in);
  const bool foreign = in.Take().text == "foreign";
  in.Accept("key");
  in.Parenthesized(ParseColumnName);
  if (foreign) SkipReference(in);
  SkipOptions(in);
  return true;
}

}  // namespace forager::hiveql
