// From the Metastore's records to our definitions.
#pragma once

#include "catalog/catalog.h"
#include "catalog/metastore/fields.h"

namespace forager::catalog::metastore {

constexpr std::string_view kManagedKind = "MANAGED_TABLE";
constexpr std::string_view kExternalKind = "EXTERNAL_TABLE";
constexpr std::string_view kViewKind = "VIRTUAL_VIEW";
constexpr const char* kHandlerParameter = "storage_handler";
constexpr const char* kBucketingParameter = "bucketing_version";
constexpr int32_t kOwnedByRole = 2;

// Hive 2 and earlier read only the second.
constexpr const char* kItemDelimiter = "collection.delim";
constexpr const char* kOldItemDelimiter = "colelction.delim";

// Names the SerDe that was stored only because Hive needs one, for a plain STORED AS RCFILE.
constexpr const char* kAssumedSerde = "forager.assumed.serde";

constexpr const char* kJsonProperties[] = {"mongo.columns.mapping", "mongo.input.query", "mongo.input.sort"};

Settings ToSettings(const TextMap& parameters);

// A full location, unless it is on a file system that forager lacks.
std::string ToLocation(const std::string& uri, const Settings& settings);

Database ToDatabase(const Struct& record, const Settings& settings);

Storage ToStorage(const Struct& descriptor, const Settings& settings);

// All but the types of the columns. It serves for tables that forager cannot use.
Table ToOutline(const Struct& record, const Settings& settings);

// Throws an Error that names a table which forager cannot use.
Table ToTable(const Struct& record, const Settings& settings);

Partition ToPartition(const Struct& record, const Table& table, const Settings& settings);

}  // namespace forager::catalog::metastore
