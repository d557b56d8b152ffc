// Comparing the catalog's partitions with the folders that are there.
#pragma once

#include <span>
#include <vector>

#include "base/context.h"
#include "types/table.h"

namespace forager::connectors::files {

// The partitions that folders below the table's stand for, and that are not among `known`. A visible file or folder
// that fits no partition is an Error, unless hive.msck.path.validation says to pass over it.
std::vector<Partition> FindNewPartitions(const Context& context, const Table& table, std::span<const Partition> known);

// Those whose locations do not exist.
std::vector<Partition> FindLostPartitions(const Context& context, std::span<const Partition> known);

}  // namespace forager::connectors::files
