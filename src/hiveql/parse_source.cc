// The FROM clause.
#include "hiveql/grammar.h"

namespace forager::hiveql {
namespace {

struct JoinPhrase {
  std::string_view phrase;
  JoinKind kind;
};

constexpr JoinPhrase kJoins[] = {
    {",", JoinKind::kInner},
    {"join", JoinKind::kInner},
    {"inner join", JoinKind::kInner},
    {"cross join", JoinKind::kInner},
    {"left join", JoinKind::kLeft},
    {"left outer join", JoinKind::kLeft},
    {"right join", JoinKind::kRight},
    {"right outer join", JoinKind::kRight},
    {"full join", JoinKind::kFull},
    {"full outer join", JoinKind::kFull},
    {"left semi join", JoinKind::kLeftSemi},
};

// Words that are not reserved, but here open a clause and so are no alias.
bool AtClause(const Parser& in) {
  if (in.At("limit")) return in.At(Token::Kind::kNumber, 1) || in.At("-", 1);
  if (in.At("natural")) return in.AtAny({"join", "inner", "left", "right", "full"}, 1);
  return in.AtAny({"sort by", "cluster by", "distribute by", "semi join", "anti join"});
}

std::optional<JoinKind> AcceptJoin(Parser& in) {
  in.Refuse({"lateral view", "tablesample", "natural", "left anti join", "anti join", "semi join"});
  for (const auto& [phrase, kind] : kJoins) {
    if (in.Accept(phrase)) return kind;
  }
  return std::nullopt;
}

Source ParseSource(Parser& in) {
  in.Refuse({"lateral", "uniquejoin"});
  Source source;
  if (!in.At("(")) {
    source.table = ParseTableName(in);
  } else if (AtQuery(in)) {
    in.Expect("(");
    source.kind = Source::Kind::kSubquery;
    source.subquery = std::make_shared<Query>(ParseQuery(in));
    in.Expect(")");
  } else {
    in.Expect("(");
    source = ParseFrom(in);
    in.Expect(")");
    return source;
  }
  source.alias = ParseAlias(in);
  return source;
}

}  // namespace

TableName ParseTableName(Parser& in) {
  TableName table{.position = in.Here()};
  table.name = in.Name("a table name");
  if (in.Accept(".")) {
    table.database = std::exchange(table.name, in.AnyName("a table name"));
  } else if (const size_t dot = table.name.find('.'); dot != std::string::npos) {  // `db.table`
    table.database = table.name.substr(0, dot);
    table.name.erase(0, dot + 1);
  }
  return table;
}

std::string ParseAlias(Parser& in) {
  if (in.At("as (")) in.FailUnsupported("a list of aliases for a table function");
  if (in.Accept("as")) return in.Name("an alias");
  return in.AtName() && !AtClause(in) ? in.Take().text : "";
}

Source ParseFrom(Parser& in) {
  Parser::Level level(in);
  Source left = ParseSource(in);
  while (const std::optional<JoinKind> kind = AcceptJoin(in)) {
    level.Wrap();
    Source join{.kind = Source::Kind::kJoin, .join = *kind};
    join.sides.push_back(std::move(left));
    join.sides.push_back(ParseSource(in));
    if (in.At("using (")) in.FailUnsupported("JOIN with USING");
    if (in.Accept("on")) join.condition = ParseExpression(in);
    left = std::move(join);
  }
  return left;
}

}  // namespace forager::hiveql
