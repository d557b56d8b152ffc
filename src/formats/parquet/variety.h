// Which leaves would gain nothing from a dictionary.
#pragma once

#include <span>
#include <vector>

#include "types/table.h"
#include "types/vectors.h"

namespace forager::formats {

// For each leaf, whether its values in `rows` repeat so seldom that there must be more than a dictionary holds.
std::vector<bool> FindVariedLeaves(std::span<const Column> columns, DataChunk& rows);

}  // namespace forager::formats
