// Turns a query's syntax into a plan.
#pragma once

#include <functional>
#include <span>

#include "engine/analysis/expressions.h"
#include "engine/plan/plan.h"
#include "hiveql/query.h"

namespace forager::engine {

// Analyses the queries of one statement. Faults are ScriptErrors.
class Analyzer {
 public:
  using OpenTable = std::function<Table(const hiveql::TableName&)>;

  // Gives a value the type of the result's column `index`. `origin` is its row's, or NULL.
  using Fit = std::function<Scalar(Scalar value, size_t index, Scalar origin)>;

  Analyzer(OpenTable open_table, Scope::Reporter reporter, Circumstances circumstances)
      : open_table_(std::move(open_table)), reporter_(std::move(reporter)), circumstances_(std::move(circumstances)) {}

  // The names of a relation's columns.
  Scope ScopeOf(const Relation& relation) const {
    return Scope(&circumstances_, relation.columns, reporter_, relation.Origin());
  }

  Relation Analyze(const hiveql::Query& query);

  // For a result that will be stored: `check_width` hears how many columns it has. Each of a list of VALUES is fitted
  // by itself, with no common type between.
  Relation AnalyzeFitted(const hiveql::Query& query, const std::function<void(size_t)>& check_width, const Fit& fit);

  // Rows of constants, whose columns each have one type.
  Relation Rows(std::span<const std::string> names, std::vector<std::vector<Scalar>> rows);

  // Makes `values` the relation's columns, with no names.
  void Project(Relation& relation, std::vector<Scalar> values);

  ColumnId NewId() { return next_id_++; }

 private:
  Relation Body(const hiveql::Query& query);
  Relation Select(const hiveql::Select& select, const hiveql::Query& query);
  Relation Union(const hiveql::SetOperation& all);
  Relation Values(const hiveql::Values& values, const Fit& fit);
  Relation Source(const hiveql::Source& source);
  Relation Named(const hiveql::TableName& name);
  Relation Scan(Table table);
  Relation Join(const hiveql::Source& source);

  OpenTable open_table_;
  Scope::Reporter reporter_;
  Circumstances circumstances_;
  std::vector<const hiveql::NamedQuery*> visible_queries_;
  ColumnId next_id_ = 0;
  int depth_ = 0;
  int queries_ = 0;
};

}  // namespace forager::engine
