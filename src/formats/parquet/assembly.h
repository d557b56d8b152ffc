// Puts a column together from its leaves.
#pragma once

#include <map>

#include "formats/parquet/leaf.h"
#include "formats/parquet/schema.h"

namespace forager::formats {

// By the leaf's number in the file.
using LeafReaders = std::map<int, LeafReader>;

// Reads the next `count` rows of a column into `out`, which is of `type`.
void AssembleColumn(const Type& type, const ParquetPart& part, LeafReaders& leaves, size_t count, Vector& out);

}  // namespace forager::formats
