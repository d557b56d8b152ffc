// The HBase table behind a mapping.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "base/context.h"
#include "connectors/hbase/mapping.h"
#include "hbase/client/cluster.h"

namespace forager::connectors {

// The mapped families, with the attributes that the table's properties give them: COMPRESSION and its kin.
hbase::Schema NewSchema(const Mapping& mapping);

// The row keys of hbase.table.splitkey, rising.
std::vector<std::string> DeclaredSplitKeys(const Mapping& mapping);

// Throws an Error if the namespace of `table` is missing.
void CheckNamespace(hbase::Cluster& cluster, const hbase::TableName& table);

// Makes the table with NewSchema(). `split_keys` rise, and none is empty.
void CreateTable(hbase::Cluster& cluster, const Mapping& mapping, std::span<const std::string> split_keys);

// Throws an Error that names a mapped family which `schema` lacks.
void CheckFamilies(const Mapping& mapping, const hbase::Schema& schema);

// The definition of a table that is about to be read. A missing namespace, table or mapped family is an Error.
hbase::Schema DescribeForRead(hbase::Cluster& cluster, const Mapping& mapping);

// The same for one that is about to be written, but a missing table is made, with a note.
hbase::Schema DescribeForWrite(hbase::Cluster& cluster, const Mapping& mapping, const Context& context);

}  // namespace forager::connectors
