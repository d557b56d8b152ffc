// The clauses of a SELECT that follow FROM.
#pragma once

#include "engine/analysis/analyzer.h"

namespace forager::engine {

// Applies `select`, and the ORDER BY and LIMIT of `query`, to what FROM gave.
void ApplySelect(Analyzer& analyzer, const hiveql::Select& select, const hiveql::Query& query,
                 const Scope::Outer& outer, Relation& relation);

}  // namespace forager::engine
