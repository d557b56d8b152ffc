#pragma once

#include <cstddef>

#include "types/type.h"

namespace duckdb {
class Vector;
}

namespace forager::formats {

// Removes from the first `count` maps each entry whose key is NULL or repeats an earlier one, as Hive does on reading.
void DropUnusableKeys(duckdb::Vector& maps, size_t count);

// The same for every map at any depth of the first `count` values of `type`.
void DropUnusableKeysWithin(const Type& type, duckdb::Vector& values, size_t count);

}  // namespace forager::formats
