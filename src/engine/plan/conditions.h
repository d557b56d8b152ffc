#pragma once

#include "engine/plan/plan.h"

namespace forager::engine {

// Moves each condition as near to the scans as keeps the result.
void PushConditions(Step& root);

}  // namespace forager::engine
