// Joins and set operations.
#pragma once

#include "engine/analysis/analyzer.h"

namespace forager::engine {

Relation Join(Analyzer& analyzer, const hiveql::Source& join, Relation left, Relation right);
Relation Combine(Analyzer& analyzer, const hiveql::SetOperation& set, std::vector<Relation> parts);

}  // namespace forager::engine
