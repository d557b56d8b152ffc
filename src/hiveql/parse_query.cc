// SELECT, VALUES, UNION and WITH.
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
  if (in.At("transform (")) in.FailUnsupported("TRANSFORM");
  SelectItem item{.expression = ParseStarOrExpression(in)};
  if (item.expression.kind == Expression::Kind::kStar) return item;
  if (std::string alias = ParseAlias(in); !alias.empty()) item.aliases.push_back(std::move(alias));
  return item;
}

std::vector<Expression> ParseGroupBy(Parser& in) {
  if (in.At("(", 1)) in.Refuse({"rollup", "cube"});
  in.Refuse({"grouping sets"});
  std::vector<Expression> keys = in.List(ParseExpression);
  in.Refuse({"with rollup", "with cube", "grouping sets"});
  return keys;
}

Select ParseSelect(Parser& in, std::optional<Source> from, NamedWindows& windows) {
  const size_t first_use = in.WindowUses().size();
  Select select{.position = in.Here(), .from = std::move(from)};
  if (!select.from && in.Accept("from")) select.from = ParseFrom(in);
  if (in.AtAny({"map", "reduce"})) in.FailUnsupported("TRANSFORM");
  in.Expect("select");
  select.distinct = !in.Accept("all") && in.Accept("distinct");
  select.items = in.List(ParseSelectItem);
  if (!select.from && in.Accept("from")) select.from = ParseFrom(in);
  in.Refuse({"lateral view"});
  if (in.Accept("where")) select.where = ParseExpression(in);
  if (in.Accept("group by")) select.group_by = ParseGroupBy(in);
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

// One operand of UNION. `windows` gets those that it defines.
Query ParseTerm(Parser& in, std::optional<Source> from, NamedWindows& windows) {
  if (!from && in.At("values")) return {.body = ParseValues(in)};
  if (from || !in.Accept("(")) return {.body = ParseSelect(in, std::move(from), windows)};
  Query query = ParseQuery(in);
  in.Expect(")");
  return query;
}

Query ParseUnions(Parser& in, Parser::Level& level, std::optional<Source> from, NamedWindows& windows) {
  Query left = ParseTerm(in, std::move(from), windows);
  while (in.At("union")) {
    level.Wrap();
    SetOperation run{.position = in.Here(), .distinct = !in.At("union all")};
    run.queries.push_back(std::move(left));
    while (in.At("union") && in.At("union all") != run.distinct) {
      in.AcceptAny({"union all", "union distinct", "union"});
      run.queries.push_back(ParseTerm(in, std::nullopt, windows));
    }
    left = Query{.body = std::move(run)};
  }
  in.Refuse({"intersect", "except", "minus"});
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
    in.Expect("as (");
    named.query = std::make_shared<Query>(ParseQuery(in));
    in.Expect(")");
    return named;
  });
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
  Query query = ParseUnions(in, level, std::move(from), windows);
  std::vector<SortKey> order_by = ParseOrdering(in);
  ResolveWindowUses(in, first_use, windows);
  if (HasOuterClauses(query) && (!order_by.empty() || in.At("limit"))) query = Enclose(std::move(query));
  if (!order_by.empty()) query.order_by = std::move(order_by);
  if (in.Accept("limit")) ParseLimit(in, query);
  if (in.At("union")) FailAt(in.Here(), "put a query with ORDER BY or LIMIT in parentheses to use it in a UNION");
  return AddWith(std::move(with), std::move(query));
}

}  // namespace forager::hiveql
