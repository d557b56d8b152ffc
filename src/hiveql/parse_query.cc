// SELECT, VALUES, set operations and WITH.
#include <algorithm>
#include <set>

#include "base/text.h"
#include "hiveql/grammar.h"

namespace forager::hiveql {
namespace {

// Whether `query` has clauses that a second of their kind would overwrite or get ahead of.
bool HasOuterClauses(const Query& query) { return !query.with.empty() || !query.order_by.empty() || query.limit; }

// SELECT * FROM (query)
Query Enclose(Query query) {
  Select select{.position = std::visit([](const auto& body) { return body.position; }, query.body)};
  select.items.push_back({.expression = {.kind = Expression::Kind::kStar, .position = select.position}});
  select.from = Source{.kind = Source::Kind::kSubquery, .subquery = std::make_shared<Query>(std::move(query))};
  return {.body = std::move(select)};
}

SelectItem ParseSelectItem(Parser& in) {
  SelectItem item{.expression = ParseStarOrExpression(in)};
  if (item.expression.kind == Expression::Kind::kStar) return item;
  if (in.At("as (")) {
    in.Take();
    item.aliases = in.Parenthesized(ParseColumnAlias);
  } else if (std::string alias = ParseAlias(in); !alias.empty()) {
    item.aliases.push_back(std::move(alias));
  }
  return item;
}

Select ParseSelect(Parser& in, std::optional<Source> from, NamedWindows& windows) {
  const size_t first_use = in.WindowUses().size();
  Select select{.position = in.Here(), .from = std::move(from)};
  if (!select.from && in.Accept("from")) select.from = ParseFrom(in);
  if (in.AtAny({"map", "reduce", "select transform ("})) {
    ParseTransform(in, select);
  } else {
    in.Expect("select");
    select.distinct = !in.Accept("all") && in.Accept("distinct");
    select.items = in.List(ParseSelectItem);
  }
  if (!select.from && in.Accept("from")) select.from = ParseFrom(in);
  // After FROM ... INSERT, each SELECT may add its own.
  if (Parser::Level level(in); select.from) ParseLateralViews(in, level, *select.from);
  if (in.Accept("where")) select.where = ParseExpression(in);
  if (in.Accept("group by")) ParseGroupBy(in, select);
  if (in.Accept("having")) select.having = ParseExpression(in);
  windows = ParseWindowClause(in);
  ResolveWindowUses(in, first_use, windows);
  return select;
}

Values ParseValues(Parser& in) {
  Values values{.position = in.Take().position};
  do {
    const Position position = in.Here();
    const size_t size = values.rows.emplace_back(in.Parenthesized(ParseExpression)).size();
    if (size != values.rows.front().size()) {
      FailAt(position, "this row has {}, but the first has {}", Counted(size, "value"), values.rows.front().size());
    }
  } while (in.Accept(","));
  return values;
}

// One operand of a set operation. `windows` gets those that it defines.
Query ParseTerm(Parser& in, std::optional<Source> from, NamedWindows& windows) {
  if (!from && in.At("values")) return {.body = ParseValues(in)};
  if (from || !in.Accept("(")) return {.body = ParseSelect(in, std::move(from), windows)};
  Query query = ParseQuery(in);
  in.Expect(")");
  return query;
}

struct SetOperator {
  std::string_view word;
  SetOperation::Kind kind;
};

constexpr SetOperator kSetOperators[] = {
    {"union", SetOperation::Kind::kUnion},
    {"intersect", SetOperation::Kind::kIntersect},
    {"except", SetOperation::Kind::kExcept},
    {"minus", SetOperation::Kind::kExcept},
};

const SetOperator* FindSetOperator(const Parser& in) {
  const auto* found = std::ranges::find_if(kSetOperators, [&](const SetOperator& one) { return in.At(one.word); });
  return found == std::end(kSetOperators) ? nullptr : found;
}

// In Hive all bind alike, from the left.
Query ParseSetOperations(Parser& in, Parser::Level& level, std::optional<Source> from, NamedWindows& windows) {
  Query left = ParseTerm(in, std::move(from), windows);
  while (const SetOperator* set = FindSetOperator(in)) {
    level.Wrap();
    SetOperation run{.position = in.Here(), .kind = set->kind, .distinct = !in.At("all", 1)};
    run.queries.push_back(std::move(left));
    do {
      in.Take();
      in.AcceptAny({"all", "distinct"});
      run.queries.push_back(ParseTerm(in, std::nullopt, windows));
    } while (run.kind == SetOperation::Kind::kUnion && in.At("union") && in.At("all", 1) != run.distinct);
    left = Query{.body = std::move(run)};
  }
  return left;
}

// LIMIT count, LIMIT offset, count or LIMIT count OFFSET offset
void ParseLimit(Parser& in, Query& query) {
  const auto count = [&] { return in.Integer("a count of rows", 0, INT64_MAX); };
  query.limit = count();
  if (in.Accept(",")) {
    query.offset = *std::exchange(query.limit, count());
  } else if (in.Accept("offset")) {
    query.offset = count();
  }
}

}  // namespace

bool AtQuery(const Parser& in, size_t ahead) {
  const size_t end = ahead + kMaxNesting;
  while (ahead < end && in.At("(", ahead)) ++ahead;
  return in.AtAny({"select", "with", "from", "values"}, ahead);
}

std::vector<NamedQuery> ParseWith(Parser& in) {
  if (!in.Accept("with")) return {};
  std::set<std::string> names;
  return in.List([&](Parser&) {
    const Position position = in.Here();
    NamedQuery named{.name = in.Name("a name for the query")};
    if (!names.insert(named.name).second) FailAt(position, "two queries are called {}", named.name);
    in.Expect("as");
    named.query = ParseSubquery(in);
    return named;
  });
}

std::shared_ptr<const Query> ParseSubquery(Parser& in) {
  in.Expect("(");
  auto query = std::make_shared<Query>(ParseQuery(in));
  in.Expect(")");
  return query;
}

Query ParseWholeQuery(std::string_view text, Position position) {
  Parser in(Tokenize(text, [position](size_t) { return position; }).list);
  Query query = ParseQuery(in);
  if (!in.At(Token::Kind::kEnd)) in.FailExpected("the end of the query");
  return query;
}

Query AddWith(std::vector<NamedQuery> with, Query query) {
  if (with.empty()) return query;
  if (!query.with.empty()) query = Enclose(std::move(query));
  query.with = std::move(with);
  return query;
}

Query ParseQuery(Parser& in, std::optional<Source> from) {
  Parser::Level level(in);
  std::vector<NamedQuery> with = ParseWith(in);
  const size_t first_use = in.WindowUses().size();
  NamedWindows windows;
  Query query = ParseSetOperations(in, level, std::move(from), windows);
  Query ordering;
  ParseOrdering(in, ordering);
  ResolveWindowUses(in, first_use, windows);
  const bool is_ordered = !ordering.order_by.empty() || !ordering.distribute_by.empty();
  if (HasOuterClauses(query) && (is_ordered || in.At("limit"))) query = Enclose(std::move(query));
  if (is_ordered) {
    query.order_by = std::move(ordering.order_by);
    query.sorts_parts = ordering.sorts_parts;
    query.distribute_by = std::move(ordering.distribute_by);
  }
  if (in.Accept("limit")) ParseLimit(in, query);
  if (FindSetOperator(in) != nullptr)
    FailAt(in.Here(), "put a query with ORDER BY or LIMIT in parentheses to use it in {}", ToUpper(in.Peek().text));
  return AddWith(std::move(with), std::move(query));
}

}  // namespace forager::hiveql
