// The window functions of one SELECT.
#pragma once

#include "engine/analysis/analyzer.h"

namespace forager::engine {

// Has `relation` compute the window functions in `values`, which then use those columns.
void ApplyWindows(Analyzer& analyzer, std::span<Scalar* const> values, Relation& relation);

}  // namespace forager::engine
