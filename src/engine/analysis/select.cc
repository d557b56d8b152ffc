#include "engine/analysis/select.h"

#include <algorithm>

#include "engine/analysis/expressions.h"
#include "engine/functions/coercion.h"
#include "engine/functions/function.h"
#include "types/scalars.h"

namespace forager::engine {
namespace {

using hiveql::Expression;
using hiveql::FailAt;
using Kind = Scalar::Kind;

// An expression on its way through aggregation and windows.
struct Term {
  Scalar value;
  hiveql::Position position = 0;
  std::string name;
};

void Filter(Relation& relation, Term condition) {
  Step filter = {.kind = Step::Kind::kFilter};
  filter.conditions.push_back(At(condition.position, [&] { return AsCondition(std::move(condition.value)); }));
  Stack(relation.step, std::move(filter));
}

// Calls `rewrite` with each argument and window key of `scalar`.
void RewriteChildren(Scalar& scalar, const std::function<void(Scalar&)>& rewrite) {
  for (Scalar& argument : scalar.arguments) rewrite(argument);
  if (!scalar.window) return;
  auto window = std::make_shared<WindowSpec>(*scalar.window);
  for (Scalar& key : window->partition_by) rewrite(key);
  for (SortKey& key : window->order_by) rewrite(key.value);
  scalar.window = std::move(window);
}

// The item that `ORDER BY 2` means, if the key is such a number.
std::optional<size_t> ItemNumber(const Expression& key, size_t items) {
  const std::optional<int64_t> number = key.kind == Expression::Kind::kNumber ? ParseInteger(key.text) : std::nullopt;
  if (!number) return std::nullopt;
  if (*number < 1 || static_cast<size_t>(*number) > items)
    FailAt(key.position, "the select list has no item {}", *number);
  return *number - 1;
}

void OrderAndLimit(const hiveql::Query& query, std::vector<Scalar> keys, Relation& relation) {
  Step order = {.kind = Step::Kind::kOrder, .offset = query.offset, .limit = query.limit};
  for (size_t i = 0; i < keys.size(); ++i) {
    order.order.push_back({std::move(keys[i]), query.order_by[i].descending, query.order_by[i].nulls_first});
  }
  if (!keys.empty() && relation.origin) order.order.push_back({relation.Origin()});
  if (!keys.empty() || order.limit) Stack(relation.step, std::move(order));
}

// Takes the clauses in the order of their effect. `terms_` holds the select list, then the keys of ORDER BY.
class SelectAnalysis {
 public:
  SelectAnalysis(Analyzer& analyzer, const hiveql::Select& select, Relation& relation)
      : analyzer_(analyzer), select_(select), relation_(relation), scope_(analyzer.ScopeOf(relation)) {}

  void Apply(const hiveql::Query& query) {
    if (select_.where) Filter(relation_, {scope_.AnalyzeRowWise(*select_.where, "WHERE"), select_.where->position});
    AddItems();
    const size_t items = terms_.size();
    AddSortKeys(query);
    Aggregate(items);
    Windows();
    if (select_.distinct) Distinct(items);

    std::vector<Scalar> values;
    for (Term& term : terms_) values.push_back(std::move(term.value));
    analyzer_.Project(relation_, std::move(values));
    std::vector<Scalar> keys;
    for (size_t i = 0; i < terms_.size(); ++i) {
      relation_.columns[i].name = terms_[i].name;
      if (i >= items) keys.push_back(relation_.columns[i].Ref());
    }
    relation_.columns.resize(items);
    OrderAndLimit(query, std::move(keys), relation_);
  }

 private:
  void AddItem(const Expression& item, std::string name) {
    if (item.kind == Expression::Kind::kStar) return AddStar(item);
    const bool has_name = item.kind == Expression::Kind::kName || item.kind == Expression::Kind::kField;
    if (name.empty()) name = has_name ? item.text : fmt::format("_c{}", terms_.size());
    terms_.push_back({scope_.Analyze(item), item.position, std::move(name)});
  }

  void AddStar(const Expression& star) {
    const size_t before = terms_.size();
    for (const NamedColumn& column : relation_.columns) {
      if (star.text.empty() || star.text == column.qualifier)
        terms_.push_back({column.Ref(), star.position, column.name});
    }
    if (terms_.size() == before)
      FailAt(star.position, "FROM names no table {}", star.text.empty() ? "for *" : star.text);
  }

  void AddItems() {
    const Expression& first = select_.items[0].expression;
    if (select_.items.size() == 1 && first.kind == Expression::Kind::kCall && first.text == "sample")
      return Sample(first);
    for (const hiveql::SelectItem& item : select_.items)
      AddItem(item.expression, item.aliases.empty() ? "" : item.aliases[0]);
  }

  // sample(n, columns...) gives those columns of every nth row in source order.
  void Sample(const Expression& call) {
    const Scalar every = call.arguments.size() < 2 ? Scalar() : scope_.Analyze(call.arguments[0]);
    if (!every.type.IsInteger() || !every.value || std::get<Int128>(*every.value) < 1) {
      FailAt(call.position, "sample takes a whole number of at least 1, then the columns to keep: sample(1000, id)");
    }
    for (const Expression& item : std::span(call.arguments).subspan(1))
      AddItem(item, call.arguments.size() == 2 && !select_.items[0].aliases.empty() ? select_.items[0].aliases[0] : "");
    auto order = std::make_shared<WindowSpec>();
    if (Step* scan = StreamedScan(relation_.step)) {
      scan->serial = true;
    } else if (relation_.origin) {
      order->order_by.push_back({relation_.Origin()});
    } else {
      for (const NamedColumn& column : relation_.columns) order->order_by.push_back({column.Ref()});
    }
    Step numbering = {.kind = Step::Kind::kCompute};
    Scalar number = AddOutput(
        numbering, {.kind = Kind::kWindow, .type = {TypeKind::kBigInt}, .name = "row_number", .window = order});
    Stack(relation_.step, std::move(numbering));
    Filter(relation_,
           {Bind({"=", Arguments(Bind({"%", Arguments(std::move(number), every)}), Literal(every.type, Int128{0}))})});
  }

  Scope ScopeWithAliases(size_t items, bool hide_columns) const {
    Scope scope = scope_;
    for (const Term& item : std::span(terms_).first(items)) scope.AddAlias(item.name, item.value, hide_columns);
    return scope;
  }

  void AddSortKeys(const hiveql::Query& query) {
    if (query.order_by.empty()) return;
    const size_t items = terms_.size();
    const Scope aliases_first = ScopeWithAliases(items, /*hide_columns=*/true);
    const Scope columns_first = ScopeWithAliases(items, /*hide_columns=*/false);
    for (const hiveql::SortKey& key : query.order_by) {
      const std::optional<size_t> item = ItemNumber(key.expression, items);
      Scalar value = item ? terms_[*item].value : aliases_first.Analyze(key.expression);
      // In `SELECT sum(x) x ... ORDER BY sum(x)` the inner name is the column.
      if (NestsAggregates(value)) value = columns_first.Analyze(key.expression);
      std::string text = ToText(value);
      terms_.push_back({std::move(value), key.expression.position, std::move(text)});
    }
  }

  static bool NestsAggregates(const Scalar& scalar) {
    return std::ranges::any_of(scalar.arguments, [&](const Scalar& argument) {
      return scalar.kind == Kind::kAggregate ? Contains(argument, Kind::kAggregate) || Contains(argument, Kind::kWindow)
                                             : NestsAggregates(argument);
    });
  }

  // Has `step` compute `value`, unless it does already, and gives that column.
  Scalar AddOutput(Step& step, Scalar value) {
    auto output = std::ranges::find_if(step.outputs, [&](const Output& other) { return Same(other.value, value); });
    if (output == step.outputs.end()) output = step.outputs.insert(output, {analyzer_.NewId(), std::move(value)});
    return ColumnRef(output->id, output->value.type, ToText(output->value));
  }

  // Rewrites `scalar` to use the columns of `groups`, which gains the aggregates that it needs.
  void OverGroups(Scalar& scalar, Step& groups) {
    const auto is_this = [&](const Output& output) { return Same(output.value, scalar); };
    if (scalar.IsLiteral()) return;
    if (scalar.kind == Kind::kAggregate || std::ranges::any_of(groups.outputs, is_this)) {
      if (NestsAggregates(scalar)) Fail("an aggregate cannot hold another, or a window function; use a subquery");
      scalar = AddOutput(groups, std::move(scalar));
    } else if (scalar.kind == Kind::kColumn) {
      Fail("the column {} differs within a group; add it to GROUP BY or put it in an aggregate", scalar.name);
    } else {
      RewriteChildren(scalar, [&](Scalar& child) { OverGroups(child, groups); });
    }
  }

  void Aggregate(size_t items) {
    const auto aggregates = [](const Term& term) { return Contains(term.value, Kind::kAggregate); };
    if (select_.group_by.empty() && !select_.having && std::ranges::none_of(terms_, aggregates)) return;
    Step groups = {.kind = Step::Kind::kAggregate};
    for (const Expression& key : select_.group_by) AddOutput(groups, scope_.AnalyzeRowWise(key, "GROUP BY"));
    if (select_.having) {
      terms_.push_back(
          {ScopeWithAliases(items, /*hide_columns=*/false).Analyze(*select_.having), select_.having->position});
      if (Contains(terms_.back().value, Kind::kWindow))
        FailAt(select_.having->position, "HAVING cannot hold a window function; use a subquery");
    }
    for (Term& term : terms_) At(term.position, [&] { OverGroups(term.value, groups); });
    if (groups.outputs.empty()) AddOutput(groups, Bind({"count"}));
    Stack(relation_.step, std::move(groups));
    relation_.origin.reset();
    if (!select_.having) return;
    Filter(relation_, std::move(terms_.back()));
    terms_.pop_back();
  }

  // Functions that tell equal rows apart take them in source order.
  void BreakTies(Scalar& function) const {
    const bool by_row = function.window->frame.rows || function.name == "row_number" || function.name == "ntile" ||
                        function.name == "lag" || function.name == "lead";
    if (!relation_.origin || !by_row || (!function.window->frame.rows && function.window->frame.end != 0)) return;
    auto window = std::make_shared<WindowSpec>(*function.window);
    window->order_by.push_back({relation_.Origin()});
    if (!window->frame.rows) window->frame = {};
    function.window = std::move(window);
  }

  void OverWindows(Scalar& scalar, Step& windows) {
    if (scalar.kind != Kind::kWindow)
      return RewriteChildren(scalar, [&](Scalar& child) { OverWindows(child, windows); });
    ForEachChild(scalar, [](const Scalar& child) {
      if (Contains(child, Kind::kWindow)) Fail("a window function cannot hold another; use a subquery");
    });
    BreakTies(scalar);
    scalar = AddOutput(windows, std::move(scalar));
  }

  void Windows() {
    Step windows = {.kind = Step::Kind::kCompute};
    for (Term& term : terms_) At(term.position, [&] { OverWindows(term.value, windows); });
    if (!windows.outputs.empty()) Stack(relation_.step, std::move(windows));
  }

  void Distinct(size_t items) {
    Step groups = {.kind = Step::Kind::kAggregate};
    for (Term& item : std::span(terms_).first(items)) item.value = AddOutput(groups, std::move(item.value));
    for (Term& key : std::span(terms_).subspan(items)) {
      try {
        OverGroups(key.value, groups);
      } catch (const Error&) {
        FailAt(key.position, "after SELECT DISTINCT, ORDER BY can use only what is selected");
      }
    }
    Stack(relation_.step, std::move(groups));
    relation_.origin.reset();
  }

  Analyzer& analyzer_;
  const hiveql::Select& select_;
  Relation& relation_;
  Scope scope_;
  std::vector<Term> terms_;
};

}  // namespace

void ApplySelect(Analyzer& analyzer, const hiveql::Select& select, const hiveql::Query& query, Relation& relation) {
  SelectAnalysis(analyzer, select, relation).Apply(query);
}

void ApplyOrder(Analyzer& analyzer, const hiveql::Query& query, Relation& relation) {
  const Scope scope = analyzer.ScopeOf(relation);
  std::vector<Scalar> keys;
  for (const hiveql::SortKey& key : query.order_by) {
    const std::optional<size_t> item = ItemNumber(key.expression, relation.columns.size());
    keys.push_back(item ? relation.columns[*item].Ref() : scope.AnalyzeRowWise(key.expression, "this ORDER BY"));
  }
  OrderAndLimit(query, std::move(keys), relation);
}

void ApplyDistinct(Analyzer& analyzer, Relation& relation) {
  Step groups = {.kind = Step::Kind::kAggregate};
  for (NamedColumn& column : relation.columns) {
    groups.outputs.push_back({analyzer.NewId(), column.Ref()});
    column.id = groups.outputs.back().id;
  }
  Stack(relation.step, std::move(groups));
  relation.origin.reset();
}

}  // namespace forager::engine
