#pragma once

#include <functional>

#include "hbase/client/scanner.h"

namespace forager::hbase {

// Calls `visit` with each cell of about `rows` rows, which are the first of regions all over the table. Returns how
// many rows there were.
uint64_t SampleCells(Cluster& cluster, const TableName& table, ScanSpec spec, uint64_t rows,
                     const std::function<void(const Cell&)>& visit);

}  // namespace forager::hbase
