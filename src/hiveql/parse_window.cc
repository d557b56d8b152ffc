// Sort keys, OVER and the WINDOW clause.
#include "hiveql/grammar.h"

namespace forager::hiveql {
namespace {

SortKey ParseSortKey(Parser& in) {
  SortKey key{.expression = ParseExpression(in)};
  key.descending = !in.Accept("asc") && in.Accept("desc");
  key.nulls_first = in.Accept("nulls first") || (!in.Accept("nulls last") && !key.descending);
  return key;
}

// `unbounded` is the one direction that can go with UNBOUNDED at this end of the frame.
std::optional<int64_t> ParseBound(Parser& in, std::string_view unbounded) {
  if (in.Accept("current row")) return 0;
  if (in.Accept("unbounded")) {
    in.Expect(unbounded);
    return std::nullopt;
  }
  const int64_t distance = in.Integer("UNBOUNDED, CURRENT ROW or a distance", 0, INT32_MAX);
  if (in.Accept("preceding")) return -distance;
  if (!in.Accept("following")) in.FailExpected("PRECEDING or FOLLOWING");
  return distance;
}

Window::Frame ParseFrame(Parser& in) {
  const Position position = in.Here();
  Window::Frame frame{.rows = in.Take().text == "rows", .end = 0};
  const bool between = in.Accept("between");
  frame.start = ParseBound(in, "preceding");
  if (between) {
    in.Expect("and");
    frame.end = ParseBound(in, "following");
  }
  if (frame.start && frame.end && *frame.start > *frame.end) FailAt(position, "this frame starts after it ends");
  return frame;
}

// name | ([name] [PARTITION BY ...] [ORDER BY ...] [frame])
Parser::WindowUse ParseWindow(Parser& in) {
  const Parser::Level level(in);
  Parser::WindowUse use{.position = in.Here(), .window = std::make_shared<Window>()};
  if (!in.Accept("(")) {
    use.name = in.Name("'(' or the name of a window");
    return use;
  }
  if (in.AtName() && !in.At("by", 1) && !in.AtAny({"rows", "range"})) use.name = in.Take().text;
  Window& window = *use.window;
  if (in.Accept("cluster by")) {
    window.partition_by = in.List(ParseExpression);
    for (const Expression& key : window.partition_by) window.order_by.push_back({.expression = key});
  } else {
    if (in.AcceptAny({"partition by", "distribute by"})) window.partition_by = in.List(ParseExpression);
    if (in.AcceptAny({"order by", "sort by"})) window.order_by = in.List(ParseSortKey);
  }
  if (in.AtAny({"rows", "range"})) window.frame = ParseFrame(in);
  in.Expect(")");
  return use;
}

// Takes from the named window each part that `use` does not state.
void Inherit(const Parser::WindowUse& use, const NamedWindows& windows) {
  const auto named = windows.find(use.name);
  if (named == windows.end()) FailAt(use.position, "there is no window called {}; define it with WINDOW", use.name);
  Window& window = *use.window;
  if (window.partition_by.empty()) window.partition_by = named->second.partition_by;
  if (window.order_by.empty()) window.order_by = named->second.order_by;
  if (!window.frame) window.frame = named->second.frame;
}

}  // namespace

void ParseOrdering(Parser& in, Query& query) {
  query.sorts_parts = in.AtAny({"distribute by", "sort by", "cluster by"});
  if (in.Accept("distribute by")) query.distribute_by = in.List(ParseExpression);
  if (in.Accept("sort by") || (query.distribute_by.empty() && in.AcceptAny({"order by", "cluster by"})))
    query.order_by = in.List(ParseSortKey);
}

std::shared_ptr<const Window> ParseOver(Parser& in) {
  const Parser::WindowUse use = ParseWindow(in);
  if (!use.name.empty()) in.WindowUses().push_back(use);
  return use.window;
}

NamedWindows ParseWindowClause(Parser& in) {
  NamedWindows windows;
  if (!in.Accept("window")) return windows;
  const size_t earlier_uses = in.WindowUses().size();
  do {
    const Position position = in.Here();
    const std::string name = in.Name("the name of a window");
    in.Expect("as");
    const Parser::WindowUse definition = ParseWindow(in);
    if (in.WindowUses().size() > earlier_uses) FailAt(position, "a window cannot hold a window function");
    if (!definition.name.empty()) Inherit(definition, windows);
    if (!windows.emplace(name, *definition.window).second) FailAt(position, "two windows are called {}", name);
  } while (in.Accept(","));
  return windows;
}

void ResolveWindowUses(Parser& in, size_t first, const NamedWindows& windows) {
  std::vector<Parser::WindowUse>& uses = in.WindowUses();
  for (size_t i = first; i < uses.size(); ++i) Inherit(uses[i], windows);
  uses.resize(first);
}

}  // namespace forager::hiveql
