// Primitive values that were stored as one type, read as another.
#pragma once

#include <functional>
#include <string>

#include "types/type.h"

namespace duckdb {
class Vector;
}

namespace forager::formats {

// Hears of a value that does not fit, with the words for BadValue.
using OnMisfit = std::function<void(size_t index, std::string found, std::string problem)>;

// Whether every value of `from` is read as the same constant of `to`, so that statistics of one hold for the other.
bool KeepsConstants(const Type& from, const Type& to);

// Sets the elements of `out` that are not NULL from those of `in`. A value that would lose more than digits beyond a
// scale becomes NULL. Strings may point into `in`. With `floats_as_printed` the FLOAT 1.1 is the DOUBLE 1.1, as Hive
// reads ORC, and otherwise 1.100000023841858, as it reads Parquet.
void ConvertValues(const Type& from, duckdb::Vector& in, const Type& to, duckdb::Vector& out, size_t count,
                   bool floats_as_printed, const OnMisfit& on_misfit);

}  // namespace forager::formats
