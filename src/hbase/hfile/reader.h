#pragma once

#include <functional>

#include "hbase/cell.h"
#include "hbase/hfile/blocks.h"

namespace forager::hbase::hfile {

// Reads back, from its start, a file that Writer made. A cell is valid during its call.
void ForEachCell(io::InputStream& in, Compression compression, const std::function<void(const Cell&)>& visit);

}  // namespace forager::hbase::hfile
