// The name of a partition, which is also the path of its usual folder.
#pragma once

#include <span>
#include <string>
#include <string_view>

#include "types/table.h"

namespace forager {

// Hive's %XX escapes, after which no text can leave its level of a path.
std::string EscapeName(std::string_view text);
std::string UnescapeName(std::string_view name);

// "day=2024-01-01/path=a%2Fb", for as many of the table's partition columns as there are values.
std::string PartitionName(const Table& table, std::span<const std::string> values);

// "day=2024-01-01"
std::string PartitionLevel(const Column& column, std::string_view value);

}  // namespace forager
