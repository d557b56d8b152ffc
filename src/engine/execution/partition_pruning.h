#pragma once

#include <vector>

#include "engine/plan/plan.h"

namespace forager::engine {

// Takes from a scan the conditions on partition columns alone, and returns the partitions that meet them.
std::vector<Partition> PrunePartitions(Step& scan, std::vector<Partition> partitions);

}  // namespace forager::engine
