// Hive answers count(*), min() and max() from statistics, and it, Spark and Impala plan by them.
#pragma once

#include "catalog/metastore/client.h"
#include "types/table.h"

namespace forager::catalog::metastore {

// Whether a parameter of a table or partition is one.
bool IsStatistic(std::string_view name);

// Whether any says something of the rows, and not just of the files.
bool DescribesRows(const TextMap& parameters);

// Returns whether there were any. The Metastore then counts the files and their bytes anew.
bool RemoveStatistics(Struct& record, Field<TextMap> parameters);

// Those of an unpartitioned table, or else of the partitions with these names.
void DeleteColumnStatistics(Client& client, const Table& table, const Texts& partitions);

}  // namespace forager::catalog::metastore
