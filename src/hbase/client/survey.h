// Guesses about what regions hold, for planning. Each is one attempt, and a failure only means less knowledge.
#pragma once

#include <map>
#include <optional>
#include <span>
#include <string>

#include "hbase/client/cluster.h"

namespace forager::hbase {

// Roughly the bytes of cells in each region, by name. Regions whose server does not tell are left out.
std::map<std::string, uint64_t> RegionSizes(Cluster& cluster, const TableName& table, std::span<const Region> regions);

// The smallest range that holds all the rows which `region` has within `keys`.
std::optional<KeyRange> OccupiedRange(Cluster& cluster, const Region& region, const KeyRange& keys);

}  // namespace forager::hbase
