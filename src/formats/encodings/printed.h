// Values as the Hive CLI prints them.
#pragma once

#include <string>

#include "types/type.h"

namespace duckdb {
class Vector;
}

namespace forager::formats {

// A value of a vector that is flat at every level: NULL, a primitive as text (CHAR padded, BINARY raw), or a nested
// value as Hive's JSON, in which a map's keys and BINARY have no quotes of their own.
void AppendPrinted(std::string& out, duckdb::Vector& values, size_t row, const Type& type);

}  // namespace forager::formats
