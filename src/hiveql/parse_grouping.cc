// GROUP BY, with rollups, cubes and grouping sets.
#include "hiveql/grammar.h"

namespace forager::hiveql {
namespace {

constexpr size_t kMostKeys = 63;  // the bits of GROUPING__ID
constexpr size_t kMostCubeKeys = 12;

using Keys = std::vector<Expression>;

void Rollup(Select& select) {
  for (size_t size = select.group_by.size() + 1; size-- > 0;)
    select.grouping_sets.emplace_back(select.group_by.begin(), select.group_by.begin() + static_cast<int>(size));
}

void Cube(Select& select) {
  const Keys& keys = select.group_by;
  if (keys.size() > kMostCubeKeys)
    FailAt(keys[0].position, "a cube takes at most {} keys; list the GROUPING SETS that you need", kMostCubeKeys);
  for (size_t chosen = 0; chosen < size_t{1} << keys.size(); ++chosen) {
    Keys& set = select.grouping_sets.emplace_back();
    for (size_t i = 0; i < keys.size(); ++i) {
      if ((chosen >> i & 1) != 0) set.push_back(keys[i]);
    }
  }
}

// (), a key, or (key, key, ...), which parses as a STRUCT.
Keys ParseSet(Parser& in) {
  if (in.Accept("( )")) return {};
  const bool in_parentheses = in.At("(");
  Expression key = ParseExpression(in);
  if (in_parentheses && key.kind == Expression::Kind::kCall && key.text == "struct") return std::move(key.arguments);
  return {std::move(key)};
}

}  // namespace

void ParseGroupBy(Parser& in, Select& select) {
  const Position position = in.Here();
  if (in.Accept("( )")) return select.grouping_sets.resize(1);
  std::string form;
  if (in.AtAny({"rollup (", "cube ("})) {
    form = in.Take().text;
    select.group_by = in.Parenthesized(ParseExpression);
  } else if (!in.At("grouping sets")) {
    select.group_by = ParseSet(in);
    while (in.Accept(",")) select.group_by.push_back(ParseExpression(in));
    if (in.AtAny({"with rollup", "with cube"}) && in.Accept("with")) form = in.Take().text;
  }
  if (select.group_by.size() > kMostKeys && (!form.empty() || in.At("grouping sets")))
    FailAt(position, "grouping sets take at most {} keys", kMostKeys);
  if (form == "rollup") return Rollup(select);
  if (form == "cube") return Cube(select);
  if (in.Accept("grouping sets")) select.grouping_sets = in.Parenthesized(ParseSet);
}

}  // namespace forager::hiveql
