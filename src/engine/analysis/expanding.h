// Table functions, in a select list and in LATERAL VIEW.
#pragma once

#include "engine/analysis/analyzer.h"

namespace forager::engine {

// Repeats each row for each that `made`, a bound table function, makes of it. Gives the columns of those, under `names`
// if there are any. With `outer`, a row that makes none makes one of NULLs.
std::vector<NamedColumn> Expand(Analyzer& analyzer, Scalar made, std::span<const std::string> names, bool outer,
                                Relation& relation);

void ApplyLateralView(Analyzer& analyzer, const hiveql::Source& view, Relation& relation);

}  // namespace forager::engine
