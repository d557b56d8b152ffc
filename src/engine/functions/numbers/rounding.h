#pragma once

#include "engine/functions/function.h"

namespace forager::engine {

// trunc(number, [places])
Scalar TruncateNumber(Call& call);

}  // namespace forager::engine
