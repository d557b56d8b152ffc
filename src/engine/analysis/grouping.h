// GROUP BY and DISTINCT.
#pragma once

#include "engine/analysis/analyzer.h"

namespace forager::engine {

// Builds one aggregate step.
class Grouping {
 public:
  Grouping(Analyzer& analyzer, Relation& relation) : analyzer_(analyzer), relation_(relation) {}

  // Gives the key's number. All keys and sets come before the first Rewrite().
  size_t AddKey(Scalar key);
  void AddSet(std::set<size_t> keys);

  // Makes `scalar` use the step's columns, and adds the aggregates that it needs.
  void Rewrite(Scalar& scalar);

  // Puts the step on the relation. `prepare` first sees each key and aggregate, and may add steps of its own.
  void Finish(const std::function<void(Scalar&)>& prepare = nullptr);

 private:
  Scalar GroupingBits(const Scalar& call);

  Analyzer& analyzer_;
  Relation& relation_;
  Step groups_ = {.kind = Step::Kind::kAggregate};
  size_t keys_ = 0;
};

// Keeps one of each set of equal rows.
void ApplyDistinct(Analyzer& analyzer, Relation& relation);

}  // namespace forager::engine
