#pragma once

#include "engine/plan/plan.h"

namespace forager::engine {

// Moves conditions and limits as near to the scans as keeps the result, and drops the columns that nothing uses.
void PushDown(Relation& relation);

// What a connector can be told of a scan's conditions.
Predicate ToPredicate(const Step& scan);

}  // namespace forager::engine
