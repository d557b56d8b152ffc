// Takes columns apart into the leaves of ToParquetSchema().
#pragma once

#include <parquet/file_writer.h>

#include <span>

#include "types/table.h"
#include "types/vectors.h"

namespace forager::formats {

// Adds `rows` to a buffered row group.
void ShredRows(std::span<const Column> columns, DataChunk& rows, parquet::RowGroupWriter& group);

}  // namespace forager::formats
