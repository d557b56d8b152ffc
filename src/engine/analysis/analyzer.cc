#include "engine/analysis/analyzer.h"

#include <algorithm>

#include "base/text.h"
#include "engine/analysis/expressions.h"
#include "engine/analysis/select.h"
#include "engine/functions/coercion.h"

namespace forager::engine {
namespace {

// A named query is analysed anew at each use, so a short script can ask for exponentially many.
constexpr int kMostQueries = 10'000;

void Qualify(Relation& relation, const std::string& qualifier) {
  for (NamedColumn& column : relation.columns) column.qualifier = qualifier;
}

}  // namespace

Relation Analyzer::Analyze(const hiveql::Query& query) {
  if (++depth_ > hiveql::kMaxNesting || ++queries_ > kMostQueries) {
    Fail("with its named queries written out, this statement has over {} subqueries or {} levels; store some in tables",
         WithCommas(kMostQueries), hiveql::kMaxNesting);
  }
  for (const hiveql::NamedQuery& named : query.with) visible_queries_.push_back(&named);
  Relation relation = Body(query);
  visible_queries_.resize(visible_queries_.size() - query.with.size());
  --depth_;
  return relation;
}

Relation Analyzer::AnalyzeFitted(const hiveql::Query& query, const std::function<void(size_t)>& check_width,
                                 const Fit& fit) {
  const auto* values = std::get_if<hiveql::Values>(&query.body);
  if (values != nullptr && query.order_by.empty() && !query.limit) {
    check_width(values->rows[0].size());
    return Values(*values, fit);
  }
  Relation relation = Analyze(query);
  check_width(relation.columns.size());
  std::vector<Scalar> fitted;
  for (const NamedColumn& column : relation.columns)
    fitted.push_back(fit(column.Ref(), fitted.size(), relation.Origin()));
  Project(relation, std::move(fitted));
  return relation;
}

void Analyzer::Project(Relation& relation, std::vector<Scalar> values) {
  Step compute = {.kind = Step::Kind::kCompute};
  relation.columns.clear();
  for (Scalar& value : values) {
    const bool is_column = value.kind == Scalar::Kind::kColumn;
    relation.columns.push_back({.type = value.type, .id = is_column ? value.column : NewId()});
    if (!is_column) compute.outputs.push_back({relation.columns.back().id, std::move(value)});
  }
  if (!compute.outputs.empty()) Stack(relation.step, std::move(compute));
}

Relation Analyzer::Body(const hiveql::Query& query) {
  if (const auto* select = std::get_if<hiveql::Select>(&query.body)) return Select(*select, query);
  const auto* all = std::get_if<hiveql::SetOperation>(&query.body);
  Relation relation = all != nullptr ? Union(*all) : Values(std::get<hiveql::Values>(query.body), nullptr);
  ApplyOrder(*this, query, relation);
  return relation;
}

Relation Analyzer::Select(const hiveql::Select& select, const hiveql::Query& query) {
  Relation relation = select.from ? Source(*select.from) : Rows({}, {{}});
  ApplySelect(*this, select, query, relation);
  return relation;
}

Relation Analyzer::Union(const hiveql::SetOperation& all) {
  std::vector<Relation> parts;
  for (const hiveql::Query& query : all.queries) parts.push_back(Analyze(query));
  Relation result = {.step = {.kind = Step::Kind::kUnion}, .columns = parts[0].columns};
  for (const Relation& part : parts) {
    if (part.columns.size() != result.columns.size()) {
      hiveql::FailAt(all.position, "the parts of this UNION have {} and {} columns", result.columns.size(),
                     part.columns.size());
    }
    for (size_t i = 0; i < part.columns.size(); ++i) {
      result.columns[i].type =
          At(all.position, [&] { return CommonType(result.columns[i].type, part.columns[i].type); });
    }
  }
  for (NamedColumn& column : result.columns) {
    column.id = NewId();
    result.step.outputs.push_back({column.id, column.Ref()});
  }
  if (std::ranges::all_of(parts, [](const Relation& part) { return part.origin.has_value(); })) {
    result.origin = NewId();
    result.step.outputs.push_back({*result.origin, result.Origin()});
  }
  for (Relation& part : parts) {
    std::vector<Scalar>& values = result.step.rows.emplace_back();
    for (const NamedColumn& column : part.columns)
      values.push_back(Cast(column.Ref(), result.columns[values.size()].type));
    if (result.origin) values.push_back(part.Origin());
    result.step.inputs.push_back(std::move(part.step));
  }
  if (all.distinct) ApplyDistinct(*this, result);
  return result;
}

Relation Analyzer::Values(const hiveql::Values& values, const Fit& fit) {
  const Scope scope(&circumstances_);
  std::vector<std::vector<Scalar>> rows;
  for (const std::vector<hiveql::Expression>& items : values.rows) {
    if (items.size() != values.rows[0].size()) {
      hiveql::FailAt(items[0].position, "this row has {}, but the first has {}", Counted(items.size(), "value"),
                     values.rows[0].size());
    }
    const Scalar origin = Literal({TypeKind::kBigInt}, Int128{kFirstValuesOrigin} + rows.size());
    std::vector<Scalar>& row = rows.emplace_back();
    for (const hiveql::Expression& item : items) {
      Scalar value = scope.AnalyzeRowWise(item, "VALUES");
      row.push_back(fit ? At(item.position, [&] { return fit(std::move(value), row.size(), origin); })
                        : std::move(value));
    }
  }
  std::vector<std::string> names;
  for (size_t i = 0; i < rows[0].size(); ++i) {
    std::vector<Scalar*> column;
    column.reserve(rows.size());
    for (std::vector<Scalar>& row : rows) column.push_back(&row[i]);
    At(values.position, [&] { return Unify(column); });
    names.push_back(fmt::format("col{}", i + 1));
  }
  return Rows(names, std::move(rows));
}

Relation Analyzer::Rows(std::span<const std::string> names, std::vector<std::vector<Scalar>> rows) {
  Relation relation = {.step = {.kind = Step::Kind::kValues}, .origin = NewId()};
  for (size_t i = 0; i < names.size(); ++i) {
    const NamedColumn& column = relation.columns.emplace_back("", names[i], rows[0][i].type, NewId());
    relation.step.outputs.push_back({column.id, column.Ref()});
  }
  relation.step.origin = *relation.origin;
  relation.step.rows = std::move(rows);
  return relation;
}

Relation Analyzer::Source(const hiveql::Source& source) {
  if (source.kind == hiveql::Source::Kind::kJoin) return Join(source);
  const bool is_table = source.kind == hiveql::Source::Kind::kTable;
  Relation relation = is_table ? Named(source.table) : Analyze(*source.subquery);
  Qualify(relation, source.alias.empty() && is_table ? source.table.name : source.alias);
  return relation;
}

Relation Analyzer::Named(const hiveql::TableName& name) {
  for (size_t i = visible_queries_.size(); i-- > 0 && name.database.empty();) {
    if (visible_queries_[i]->name != name.name) continue;
    // A named query sees only those before it.
    const std::vector<const hiveql::NamedQuery*> all = visible_queries_;
    visible_queries_.resize(i);
    Relation relation = Analyze(*all[i]->query);
    visible_queries_ = all;
    return relation;
  }
  return Scan(open_table_(name));
}

Relation Analyzer::Scan(Table table) {
  Relation relation = {.step = {.kind = Step::Kind::kScan}, .origin = NewId()};
  for (Column& stored : table.AllColumns()) {
    relation.step.table_columns.push_back(relation.columns.size());
    const NamedColumn& column =
        relation.columns.emplace_back("", std::move(stored.name), std::move(stored.type), NewId());
    relation.step.outputs.push_back({column.id, column.Ref()});
  }
  relation.step.origin = *relation.origin;
  relation.step.table = std::make_shared<const Table>(std::move(table));
  return relation;
}

Relation Analyzer::Join(const hiveql::Source& source) {
  Relation joined = {.step = {.kind = Step::Kind::kJoin, .join = source.join}};
  size_t left_columns = 0;
  for (const hiveql::Source& side : source.sides) {
    Relation relation = Source(side);
    left_columns = joined.columns.size();
    std::ranges::move(relation.columns, std::back_inserter(joined.columns));
    joined.step.inputs.push_back(std::move(relation.step));
  }
  if (source.condition) {
    Scalar condition = Scope(&circumstances_, joined.columns).AnalyzeRowWise(*source.condition, "ON");
    joined.step.conditions.push_back(At(source.condition->position, [&] { return AsCondition(std::move(condition)); }));
  }
  if (source.join == hiveql::JoinKind::kLeftSemi) joined.columns.resize(left_columns);
  return joined;
}

}  // namespace forager::engine
