// The meaning of PARTITION (...).
#pragma once

#include <span>
#include <string>
#include <vector>

#include "engine/tables.h"
#include "hiveql/ast.h"

namespace forager::engine {

// Which of the table's partition columns a term is about.
size_t PartitionColumnOf(const Table& table, const hiveql::PartitionTerm& term);

// The value of a term that has one, as the catalog spells it. One that is not of the column's type is an error.
std::string PartitionValueOf(const Table& table, const hiveql::PartitionTerm& term);

// The values that a spec fixes, which must be those of the leading partition columns.
std::vector<std::string> StaticPartition(const Table& table, const hiveql::PartitionSpec& spec);

// The partitions in the catalog whose values start with these.
std::vector<Partition> PartitionsUnder(Tables& tables, const Table& table, std::span<const std::string> values);

}  // namespace forager::engine
