// The clauses of a SELECT that follow FROM.
#pragma once

#include "engine/analysis/analyzer.h"

namespace forager::engine {

// Applies `select`, and the ORDER BY and LIMIT of `query`, to what FROM gave.
void ApplySelect(Analyzer& analyzer, const hiveql::Select& select, const hiveql::Query& query, Relation& relation);

// The ORDER BY and LIMIT of `query`, over the relation's own columns.
void ApplyOrder(Analyzer& analyzer, const hiveql::Query& query, Relation& relation);

// Keeps one of each set of equal rows.
void ApplyDistinct(Analyzer& analyzer, Relation& relation);

}  // namespace forager::engine
