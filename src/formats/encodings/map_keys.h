#pragma once

#include <cstddef>

namespace duckdb {
class Vector;
}

namespace forager::formats {

// Removes from the first `count` maps each entry whose key is NULL or repeats an earlier one, as Hive does on reading.
void DropUnusableKeys(duckdb::Vector& maps, size_t count);

}  // namespace forager::formats
