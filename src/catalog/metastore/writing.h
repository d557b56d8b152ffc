// From our definitions to the Metastore's records. A record that is changed keeps all that the change is not about.
#pragma once

#include "catalog/catalog.h"
#include "catalog/metastore/fields.h"

namespace forager::catalog::metastore {

// `record` is empty for a new database.
Struct Changed(Struct record, const Database& database, const Settings& settings);

Struct NewRecord(const Table& table, const std::string& owner, const Settings& settings);
Struct Changed(Struct record, const Table& table, const Settings& settings);

Struct NewRecord(const Partition& partition, const Struct& table_record, const Settings& settings);
Struct Changed(Struct record, const Partition& partition, const Settings& settings);

// The table's record, as that of an external or a managed one.
Struct WithOwnership(Struct record, bool external);

Structs ToRecords(const std::vector<Column>& columns);

}  // namespace forager::catalog::metastore
