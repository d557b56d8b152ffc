// Subqueries in the expressions of one SELECT.
#pragma once

#include "engine/analysis/analyzer.h"

namespace forager::engine {

class Subqueries {
 public:
  explicit Subqueries(Analyzer& analyzer) : analyzer_(analyzer) {}

  // Gives a stand-in for the result, whose arguments are what the subquery takes from `scope`. They can thus be
  // rewritten like any others, as GROUP BY does.
  Scalar Analyze(const hiveql::Expression& subquery, const Scope& scope);

  // Has `relation` compute each subquery in `value`, and makes its stand-in that column.
  void Place(Scalar& value, Relation& relation);

  // After an aggregate, which leaves the columns of earlier ones behind.
  void Forget();

 private:
  struct Subquery {
    Step step;
    Scalar test;                       // as Step::Kind::kSubquery has it, but for the x of IN
    std::vector<ColumnId> parameters;  // by which `step` knows the stand-in's first arguments
    bool placed = false;
    std::optional<Scalar> result;
  };

  Analyzer& analyzer_;
  std::vector<Subquery> all_;
};

}  // namespace forager::engine
