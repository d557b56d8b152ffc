#pragma once

#include "engine/plan/plan.h"

namespace forager::engine {

// Makes serial each scan whose rows go straight to rand(seed), so that the nth row gets the nth number on every run.
void ReadSeededScansInOrder(Step& step);

}  // namespace forager::engine
