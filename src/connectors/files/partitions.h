// A partition's values: as text in the catalog, escaped in the names of folders, and typed in rows.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "types/batch.h"
#include "types/partition_names.h"
#include "types/predicate.h"
#include "types/table.h"

namespace forager::connectors::files {

using PartitionValues = std::vector<std::string>;

using forager::EscapeName;
using forager::PartitionName;
using forager::UnescapeName;

// A partition in the table's format and below its folder. Throws an Error if no folder can have that name.
Partition NewPartition(const Table& table, PartitionValues values);

// Nothing for kDefaultPartition, and for text that is no value of the type.
std::optional<Constant> ParsePartitionValue(std::string_view text, const Type& type);

// The one spelling of each value, by which 01 and 1 name the same partition of an INT column.
PartitionValues CanonicalValues(const Table& table, std::span<const std::string> values);

// Sets the first `count` elements of a flat vector. Strings point into `value`.
void StorePartitionValue(const std::optional<Constant>& value, const Type& type, duckdb::Vector& out, size_t count);

// The canonical text of an element of a flat vector.
std::string PartitionValueText(duckdb::Vector& values, size_t row, const Type& type);

}  // namespace forager::connectors::files
