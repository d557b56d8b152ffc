// Single elements of any type, in Hive's order.
#pragma once

#include <compare>

#include "types/vectors.h"

namespace forager::engine {

// Both have that type. NULL comes first and NaN last, and the two zeros are equal. Nested values go by their first
// parts that differ.
std::weak_ordering CompareElements(Vector& a, size_t a_row, Vector& b, size_t b_row, const Type& type);

}  // namespace forager::engine
