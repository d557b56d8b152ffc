// Hive's TABLESAMPLE, and our sample().
#pragma once

#include "engine/analysis/analyzer.h"

namespace forager::engine {

// `relation` is a table, a view or a named query, with nothing applied yet.
void ApplyTableSample(Analyzer& analyzer, const hiveql::Sample& sample, Relation& relation);

// Keeps each row whose number, counted from 1 in their sequence, is a multiple of `every`.
void KeepEvery(Analyzer& analyzer, const Scalar& every, Relation& relation);

}  // namespace forager::engine
