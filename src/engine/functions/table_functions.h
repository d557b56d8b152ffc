// What the analyser does with the lists of rows that table functions give.
#pragma once

#include "engine/plan/scalar.h"

namespace forager::engine {

// The lists, with one NULL in each that is empty or NULL.
Scalar AtLeastOneRow(Scalar lists);

// [0, 1, ...], as long as each list.
Scalar PlacesOfItems(Scalar lists);

}  // namespace forager::engine
