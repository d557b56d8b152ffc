// Finds the rows that ORC or Parquet cannot hold, before any part of their batch is written.
#pragma once

#include <functional>
#include <span>
#include <string_view>

#include "formats/columnar/elements.h"
#include "types/table.h"

namespace forager::formats {

// Looks at the values of one part of a column. It refuses one by throwing RefusedRow with its place in `indexes` and
// words that follow "column x holds".
using PartCheck = std::function<void(const Type& type, Vector& values, Indexes indexes)>;

// Runs `check` on every column, and on their parts at every depth. Throws RefusedRow.
void CheckParts(std::span<const Column> columns, DataChunk& rows, const PartCheck& check);

// Refuses text that is not UTF-8: other readers would replace its bytes, or fail.
void CheckUtf8(const Type& type, Vector& values, Indexes indexes);

}  // namespace forager::formats
