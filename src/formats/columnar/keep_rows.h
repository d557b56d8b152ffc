#pragma once

#include <cstdint>
#include <span>

#include "types/batch.h"

namespace forager::formats {

// Leaves only the `rows`, which rise, in a batch, and keeps its vectors flat. With no rows the
// batch is as it came to its reader.
void KeepRows(Batch& batch, std::span<const uint32_t> rows);

}  // namespace forager::formats
