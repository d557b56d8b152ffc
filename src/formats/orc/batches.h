// Values between the ORC library's column batches and vectors.
#pragma once

#include <orc/Type.hh>
#include <orc/Vector.hh>

#include "formats/columnar/elements.h"

namespace forager::formats {

// `out` is of FromOrcType(type), and its strings point into `batch`. `hybrid` tells the file's calendar.
void FromOrcBatch(const orc::Type& type, orc::ColumnVectorBatch& batch, size_t count, bool hybrid, Vector& out);

// `batch` is of ToOrcType(type), and its strings point into `values`, which has no NULL union. Returns about how many
// bytes the values take.
uint64_t ToOrcBatch(const Type& type, Vector& values, Indexes indexes, orc::ColumnVectorBatch& batch);

}  // namespace forager::formats
