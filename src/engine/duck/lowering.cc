#include "engine/duck/lowering.h"

#include <array>
#include <duckdb/parser/expression/list.hpp>
#include <duckdb/parser/query_node/select_node.hpp>
#include <duckdb/parser/query_node/set_operation_node.hpp>
#include <duckdb/parser/statement/copy_statement.hpp>
#include <duckdb/parser/statement/select_statement.hpp>
#include <duckdb/parser/tableref/expressionlistref.hpp>
#include <duckdb/parser/tableref/joinref.hpp>
#include <duckdb/parser/tableref/subqueryref.hpp>
#include <duckdb/parser/tableref/table_function_ref.hpp>
#include <map>

#include "engine/functions/kernels.h"

namespace forager::engine::duck {
namespace {

using duckdb::ExpressionType;
using duckdb::make_uniq;
using duckdb::Value;
using duckdb::WindowBoundary;
using Expression = duckdb::unique_ptr<duckdb::ParsedExpression>;
using Expressions = duckdb::vector<Expression>;
using Select = duckdb::unique_ptr<duckdb::SelectNode>;
using From = duckdb::unique_ptr<duckdb::TableRef>;

Expression Fixed(Value value) { return make_uniq<duckdb::ConstantExpression>(std::move(value)); }
Expression Number(uint64_t number) {
  return Fixed(Value::BIGINT(static_cast<int64_t>(std::min<uint64_t>(number, INT64_MAX / 4))));
}
Value Pointer(const void* handle) { return Value::UBIGINT(reinterpret_cast<uintptr_t>(handle)); }

Value ValueOf(const Scalar& literal) {
  if (!literal.value) return Value(MemoryType(literal.type));
  Vector vector(MemoryType(literal.type), 1);
  StoreConstant(vector, 0, literal.value);
  return vector.GetValue(0);
}

// Every step becomes a SELECT over its inputs, in which the column with id 7 is called c7.
class Lowering {
 public:
  explicit Lowering(Handles& handles) : handles_(handles) {}

  Select Result() {
    auto select = make_uniq<duckdb::SelectNode>();
    select->from_table = Input(handles_.query.root);
    select->select_list = LowerAll(handles_.query.columns);
    return select;
  }

 private:
  Expressions LowerAll(std::span<const Scalar> scalars) {
    Expressions all;
    for (const Scalar& scalar : scalars) all.push_back(Lower(scalar));
    return all;
  }

  Expression Lower(const Scalar& scalar) {
    switch (scalar.kind) {
      case Scalar::Kind::kColumn:
        return make_uniq<duckdb::ColumnRefExpression>(ColumnName(scalar.column));
      case Scalar::Kind::kLiteral:
        return Fixed(ValueOf(scalar));
      case Scalar::Kind::kKernel:
        return make_uniq<duckdb::FunctionExpression>("hive_call", Arguments(scalar));
      case Scalar::Kind::kOperator:
        return Operation(scalar);
      default:
        return make_uniq<duckdb::CastExpression>(MemoryType(scalar.type),
                                                 scalar.window ? Window(scalar) : Aggregate(scalar));
    }
  }

  // Those of a function of ours start with its handle.
  Expressions Arguments(const Scalar& call) {
    Expressions arguments = LowerAll(std::span(call.arguments).first(call.arguments.size() - call.constant_arguments));
    if (call.kernel || call.aggregator)
      arguments.insert(arguments.begin(), Fixed(Pointer(&handles_.calls.emplace_back(handles_, call))));
    return arguments;
  }

  static std::string NameOf(const Scalar& call) { return call.aggregator ? "hive_aggregate" : call.name; }

  Expression Operation(const Scalar& operation) {
    static const std::map<std::string_view, ExpressionType> kTypes = {
        {"=", ExpressionType::COMPARE_EQUAL},
        {"<>", ExpressionType::COMPARE_NOTEQUAL},
        {"<", ExpressionType::COMPARE_LESSTHAN},
        {"<=", ExpressionType::COMPARE_LESSTHANOREQUALTO},
        {">", ExpressionType::COMPARE_GREATERTHAN},
        {">=", ExpressionType::COMPARE_GREATERTHANOREQUALTO},
        {"<=>", ExpressionType::COMPARE_NOT_DISTINCT_FROM},
        {"and", ExpressionType::CONJUNCTION_AND},
        {"or", ExpressionType::CONJUNCTION_OR},
        {"not", ExpressionType::OPERATOR_NOT},
        {"isnull", ExpressionType::OPERATOR_IS_NULL},
        {"isnotnull", ExpressionType::OPERATOR_IS_NOT_NULL},
        {"coalesce", ExpressionType::OPERATOR_COALESCE},
    };
    Expressions in = LowerAll(operation.arguments);
    if (operation.name == "between")
      return make_uniq<duckdb::BetweenExpression>(std::move(in[0]), std::move(in[1]), std::move(in[2]));
    if (operation.name == "when") return When(std::move(in));
    const ExpressionType type = kTypes.at(operation.name);
    if (operation.name == "and" || operation.name == "or")
      return make_uniq<duckdb::ConjunctionExpression>(type, std::move(in));
    if (operation.name.find_first_of("=<>") == 0)
      return make_uniq<duckdb::ComparisonExpression>(type, std::move(in[0]), std::move(in[1]));
    return make_uniq<duckdb::OperatorExpression>(type, std::move(in));
  }

  static Expression When(Expressions in) {
    auto choice = make_uniq<duckdb::CaseExpression>();
    for (size_t i = 0; i + 1 < in.size(); i += 2)
      choice->case_checks.push_back({std::move(in[i]), std::move(in[i + 1])});
    choice->else_expr = std::move(in.back());
    return choice;
  }

  Expression Aggregate(const Scalar& call) {
    if (call.name == "grouping__id")
      return make_uniq<duckdb::OperatorExpression>(ExpressionType::GROUPING_FUNCTION, Arguments(call));
    auto aggregate = make_uniq<duckdb::FunctionExpression>(NameOf(call), Arguments(call));
    aggregate->distinct = call.distinct;
    return aggregate;
  }

  duckdb::vector<duckdb::OrderByNode> Order(std::span<const SortKey> keys) {
    duckdb::vector<duckdb::OrderByNode> order;
    for (const SortKey& key : keys) {
      order.emplace_back(key.descending ? duckdb::OrderType::DESCENDING : duckdb::OrderType::ASCENDING,
                         key.nulls_first ? duckdb::OrderByNullType::NULLS_FIRST : duckdb::OrderByNullType::NULLS_LAST,
                         Lower(key.value));
    }
    return order;
  }

  static WindowBoundary Boundary(int64_t distance, bool rows, Expression& amount) {
    if (distance == 0) return rows ? WindowBoundary::CURRENT_ROW_ROWS : WindowBoundary::CURRENT_ROW_RANGE;
    amount = Number(std::abs(distance));
    if (distance < 0) return rows ? WindowBoundary::EXPR_PRECEDING_ROWS : WindowBoundary::EXPR_PRECEDING_RANGE;
    return rows ? WindowBoundary::EXPR_FOLLOWING_ROWS : WindowBoundary::EXPR_FOLLOWING_RANGE;
  }

  Expression Window(const Scalar& call) {
    std::string name = NameOf(call);
    auto window =
        make_uniq<duckdb::WindowExpression>(duckdb::WindowExpression::WindowToExpressionType(name), "", "", name);
    window->children = Arguments(call);
    window->ignore_nulls = call.window->skips_nulls;
    if (name == "lag" || name == "lead") {
      if (window->children.size() > 1) window->offset_expr = std::move(window->children[1]);
      if (window->children.size() > 2) window->default_expr = std::move(window->children[2]);
      window->children.resize(1);
    }
    window->distinct = call.distinct;
    window->partitions = LowerAll(call.window->partition_by);
    window->orders = Order(call.window->order_by);
    const WindowSpec::Frame& frame = call.window->frame;
    window->start =
        frame.start ? Boundary(*frame.start, frame.rows, window->start_expr) : WindowBoundary::UNBOUNDED_PRECEDING;
    window->end = frame.end ? Boundary(*frame.end, frame.rows, window->end_expr) : WindowBoundary::UNBOUNDED_FOLLOWING;
    return window;
  }

  Expression Conditions(const Step& step) {
    Expressions all = LowerAll(step.conditions);
    if (all.size() < 2) return all.empty() ? Fixed(Value::BOOLEAN(true)) : std::move(all[0]);
    return make_uniq<duckdb::ConjunctionExpression>(ExpressionType::CONJUNCTION_AND, std::move(all));
  }

  void AddOutput(duckdb::SelectNode& select, ColumnId id, const Scalar& value) {
    select.select_list.push_back(Lower(value));
    select.select_list.back()->SetAlias(ColumnName(id));
  }

  From Named(From from) {
    from->alias = "t" + std::to_string(tables_++);
    return from;
  }

  From Subquery(duckdb::unique_ptr<duckdb::QueryNode> node) {
    auto statement = make_uniq<duckdb::SelectStatement>();
    statement->node = std::move(node);
    return Named(make_uniq<duckdb::SubqueryRef>(std::move(statement)));
  }

  static Select AllOf(From from) {
    auto select = make_uniq<duckdb::SelectNode>();
    select->select_list.push_back(make_uniq<duckdb::StarExpression>());
    select->from_table = std::move(from);
    return select;
  }

  From Input(const Step& step) {
    switch (step.kind) {
      case Step::Kind::kScan:
        return Scan(step);
      case Step::Kind::kValues:
        return Values(step);
      case Step::Kind::kAggregate:
        return Groups(step);
      case Step::Kind::kJoin:
        return Join(step);
      case Step::Kind::kSet:
        return Set(step);
      case Step::Kind::kExpand:
        return Expand(step);
      case Step::Kind::kSubquery:
        return WithSubquery(step);
      default:
        return OverInput(step);
    }
  }

  From Scan(const Step& step) {
    const ScanHandle& handle = handles_.scans.emplace_back(handles_, step, handles_.query.source(step));
    Expressions arguments;
    arguments.push_back(Fixed(Pointer(&handle)));
    auto function = make_uniq<duckdb::TableFunctionRef>();
    function->function = make_uniq<duckdb::FunctionExpression>("hive_scan", std::move(arguments));
    if (handle.source.filter == nullptr) return Named(std::move(function));
    Select select = AllOf(Named(std::move(function)));
    select->where_clause = Lower(*handle.source.filter);
    return Subquery(std::move(select));
  }

  From Values(const Step& step) {
    auto list = make_uniq<duckdb::ExpressionListRef>();
    for (const Output& output : step.outputs) {
      list->expected_names.push_back(ColumnName(output.id));
      list->expected_types.push_back(MemoryType(output.value.type));
    }
    list->expected_names.push_back(ColumnName(step.origin));
    list->expected_types.emplace_back(duckdb::LogicalType::BIGINT);
    int64_t origin = step.first_origin;
    for (const std::vector<Scalar>& row : step.rows)
      list->values.emplace_back(LowerAll(row)).push_back(Fixed(Value::BIGINT(origin++)));
    return Named(std::move(list));
  }

  From Groups(const Step& step) {
    auto select = make_uniq<duckdb::SelectNode>();
    select->from_table = Input(step.inputs[0]);
    duckdb::GroupingSet keys;
    for (const Output& output : step.outputs) {
      AddOutput(*select, output.id, output.value);
      if (output.value.kind == Scalar::Kind::kAggregate) continue;
      keys.insert(keys.size());
      select->groups.group_expressions.push_back(Number(select->select_list.size()));
    }
    for (const std::set<size_t>& set : step.grouping_sets)
      select->groups.grouping_sets.emplace_back(set.begin(), set.end());
    if (step.grouping_sets.empty() && !keys.empty()) select->groups.grouping_sets.push_back(std::move(keys));
    return Subquery(std::move(select));
  }

  From Join(const Step& step) {
    using duckdb::JoinType;
    static constexpr std::array kTypes = {JoinType::INNER, JoinType::LEFT, JoinType::RIGHT, JoinType::OUTER,
                                          JoinType::SEMI};
    auto join = make_uniq<duckdb::JoinRef>(duckdb::JoinRefType::REGULAR);
    join->type = kTypes.at(static_cast<size_t>(step.join));
    join->left = Input(step.inputs[0]);
    join->right = Input(step.inputs[1]);
    join->condition = Conditions(step);
    return Subquery(AllOf(std::move(join)));
  }

  From Set(const Step& step) {
    using duckdb::SetOperationType;
    static constexpr std::array kTypes = {SetOperationType::UNION, SetOperationType::INTERSECT,
                                          SetOperationType::EXCEPT};
    auto all = make_uniq<duckdb::SetOperationNode>();
    all->setop_type = kTypes.at(static_cast<size_t>(step.set));
    all->setop_all = !step.distinct;
    for (size_t i = 0; i < step.inputs.size(); ++i) {
      auto select = make_uniq<duckdb::SelectNode>();
      select->from_table = Input(step.inputs[i]);
      for (size_t j = 0; j < step.outputs.size(); ++j) AddOutput(*select, step.outputs[j].id, step.rows[i][j]);
      all->children.push_back(std::move(select));
    }
    return Subquery(std::move(all));
  }

  From Expand(const Step& step) {
    Select select = AllOf(Input(step.inputs[0]));
    for (const Output& output : step.outputs) {
      select->select_list.push_back(make_uniq<duckdb::FunctionExpression>("unnest", LowerAll({&output.value, 1})));
      select->select_list.back()->SetAlias(ColumnName(output.id));
    }
    return Subquery(std::move(select));
  }

  From WithSubquery(const Step& step) {
    const Output& output = step.outputs[0];
    Select select = AllOf(Input(step.inputs[0]));
    Select inner = AllOf(Input(step.inputs[1]));
    auto test = make_uniq<duckdb::SubqueryExpression>();
    test->subquery_type = duckdb::SubqueryType::SCALAR;
    if (output.value.name == "exists") {
      test->subquery_type = duckdb::SubqueryType::EXISTS;
    } else {
      inner->select_list[0] = Lower(output.value.arguments.back());
    }
    if (output.value.name == "in") {
      test->subquery_type = duckdb::SubqueryType::ANY;
      test->comparison_type = ExpressionType::COMPARE_EQUAL;
      test->child = Lower(output.value.arguments[0]);
    }
    test->subquery = make_uniq<duckdb::SelectStatement>();
    test->subquery->node = std::move(inner);
    test->SetAlias(ColumnName(output.id));
    select->select_list.push_back(std::move(test));
    return Subquery(std::move(select));
  }

  // A step that passes on its input's columns.
  From OverInput(const Step& step) {
    Select select = AllOf(Input(step.inputs[0]));
    for (const Output& output : step.outputs) AddOutput(*select, output.id, output.value);
    if (!step.conditions.empty()) select->where_clause = Conditions(step);
    if (!step.order.empty()) {
      auto order = make_uniq<duckdb::OrderModifier>();
      order->orders = Order(step.order);
      select->modifiers.push_back(std::move(order));
    }
    if (step.limit) {
      auto limit = make_uniq<duckdb::LimitModifier>();
      limit->limit = Number(*step.limit);
      limit->offset = Number(step.offset);
      select->modifiers.push_back(std::move(limit));
    }
    return Subquery(std::move(select));
  }

  Handles& handles_;
  size_t tables_ = 0;
};

}  // namespace

duckdb::unique_ptr<duckdb::SQLStatement> Lower(Handles& handles) {
  auto copy = make_uniq<duckdb::CopyStatement>();
  duckdb::CopyInfo& info = *copy->info;
  info.select_statement = Lowering(handles).Result();
  info.is_from = false;
  info.format = "hive_sink";
  info.is_format_auto_detected = false;
  // The path stays empty: DuckDB deletes it when a query fails.
  info.options["use_tmp_file"] = {Value::BOOLEAN(false)};
  info.options["preserve_order"] = {Value::BOOLEAN(handles.query.ordered)};
  info.options["handle"] = {Pointer(&handles)};
  return copy;
}

}  // namespace forager::engine::duck
