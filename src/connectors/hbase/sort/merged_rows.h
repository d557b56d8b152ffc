#pragma once

#include <memory>
#include <span>

#include "connectors/hbase/sort/row_sorter.h"
#include "connectors/hbase/sort/run.h"

namespace forager::connectors {

// `runs` and `layout` outlive the result.
std::unique_ptr<SortedRows> MergeRows(std::span<const Run> runs, const RecordLayout& layout, hbase::KeyRange range);

}  // namespace forager::connectors
