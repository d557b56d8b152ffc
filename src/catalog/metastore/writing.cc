#include "catalog/metastore/writing.h"

#include "base/text.h"
#include "catalog/metastore/json_text.h"
#include "catalog/metastore/reading.h"
#include "catalog/metastore/statistics.h"
#include "types/storage_classes.h"
#include "types/type_list.h"

namespace forager::catalog::metastore {
namespace {

constexpr int32_t kOwnedByUser = 1;

// Changes in `field` just those entries in which `before` and `after` differ.
void Patch(Struct& record, Field<TextMap> field, const TextMap& before, const TextMap& after) {
  TextMap parameters = record.Get(field);
  for (const auto& [name, value] : before) {
    if (!after.contains(name)) parameters.erase(name);
  }
  for (const auto& [name, value] : after) {
    if (const auto old = before.find(name); old == before.end() || old->second != value) parameters[name] = value;
  }
  record.Set(field, parameters);
}

// The Metastore takes an absent text for none, but not an empty one.
void Patch(Struct& record, Field<std::string> field, const std::string& before, const std::string& after) {
  if (before != after) record.Set(field, after);
}

TextMap ToParameters(const Settings& properties) {
  TextMap parameters = properties.Entries();
  for (const char* name : kJsonProperties) {
    if (properties.Has(name)) parameters[name] = CompactJson(properties.Get(name));
  }
  return parameters;
}

std::string SerdeOf(const Storage& storage, const Settings& settings) {
  if (!storage.serde.empty() || storage.input_format != kRcFileInputFormat) return storage.serde;
  return std::string(Trim(settings.Get("hive.default.rcfile.serde", kLazyBinaryColumnarSerDe)));
}

TextMap SerdeParameters(const Storage& storage, const Settings& settings) {
  const Settings& properties = storage.serde_properties;
  TextMap parameters = ToParameters(properties);
  parameters.erase(std::string(kWrittenTypesProperty));
  if (storage == Storage()) return parameters;
  parameters.emplace("serialization.format",
                     storage.serde == kLazySimpleSerDe ? properties.Get("field.delim", "1") : "1");
  if (const auto delimiter = properties.Find(kItemDelimiter)) parameters[kOldItemDelimiter] = *delimiter;
  if (const std::string serde = SerdeOf(storage, settings); serde != storage.serde) parameters[kAssumedSerde] = serde;
  return parameters;
}

void Patch(Struct& descriptor, const Storage& before, Storage after, const Settings& settings) {
  // Spark goes by its own copy of the location.
  if (const auto path = after.serde_properties.Find("path");
      path && before.location != after.location && ToLocation(*path, settings) == before.location)
    after.serde_properties.Set("path", after.location);
  Patch(descriptor, of_storage::kLocation, before.location, after.location);
  Patch(descriptor, of_storage::kInputFormat, before.input_format, after.input_format);
  Patch(descriptor, of_storage::kOutputFormat, before.output_format, after.output_format);
  Struct serde = descriptor.Get(of_storage::kSerde);
  Patch(serde, of_serde::kClass, SerdeOf(before, settings), SerdeOf(after, settings));
  Patch(serde, of_serde::kParameters, SerdeParameters(before, settings), SerdeParameters(after, settings));
  descriptor.Set(of_storage::kSerde, serde);
}

Struct BucketFields(Struct descriptor, const std::optional<Buckets>& buckets) {
  const Buckets given = buckets.value_or(Buckets{.count = -1});
  Structs keys;
  for (const auto& [name, descending] : given.sorted_by) keys.push_back(Struct::Of(name, int32_t{descending ? 0 : 1}));
  return descriptor.Set(of_storage::kBucketCount, given.count)
      .Set(of_storage::kBucketColumns, given.columns)
      .Set(of_storage::kSortColumns, keys);
}

TextMap TableParameters(const Table& table) {
  TextMap parameters = ToParameters(table.properties);
  for (const char* name : {kOwnerProperty, kCreationTimeProperty}) parameters.erase(name);
  parameters.erase(std::string(kExternalProperty));
  if (!table.handler.empty()) parameters[kHandlerParameter] = table.handler;
  return parameters;
}

void Patch(Struct& record, const Table& before, const Table& after, const Settings& settings) {
  Struct descriptor = record.Get(of_table::kStorage);
  if (before.columns != after.columns) {
    descriptor.Set(of_storage::kColumns, ToRecords(after.columns));
    if (after.view) record.Set(of_table::kPartitionColumns, {});
  }
  if (BucketFields({}, before.buckets) != BucketFields({}, after.buckets))
    descriptor = BucketFields(descriptor, after.buckets);
  Patch(descriptor, before.storage, after.storage, settings);
  record.Set(of_table::kStorage, descriptor);
  if (before.partition_columns != after.partition_columns)
    record.Set(of_table::kPartitionColumns, ToRecords(after.partition_columns));
  Patch(record, of_table::kParameters, TableParameters(before), TableParameters(after));
  if (before.external != after.external) record = WithOwnership(record, after.external);
  if (after.view && (!before.view || before.view->query != after.view->query))
    record.Set(of_table::kOriginalText, after.view->query).Set(of_table::kExpandedText, after.view->query);
}

}  // namespace

Structs ToRecords(const std::vector<Column>& columns) {
  Structs records;
  for (const Column& column : columns)
    Patch(records.emplace_back(Struct::Of(column.name, column.type.Name())), of_column::kComment, "", column.comment);
  return records;
}

Struct WithOwnership(Struct record, bool external) {
  TextMap parameters = record.Get(of_table::kParameters);
  parameters.erase(std::string(kExternalProperty));
  if (external) parameters.emplace(kExternalProperty, "TRUE");
  return record.Set(of_table::kParameters, parameters)
      .Set(of_table::kKind, std::string(external ? kExternalKind : kManagedKind));
}

Struct Changed(Struct record, const Database& database, const Settings& settings) {
  const Database before = ToDatabase(record, settings);
  record.Set(of_database::kName, database.name);
  Patch(record, of_database::kComment, before.comment, database.comment);
  Patch(record, of_database::kLocation, before.location, database.location);
  Patch(record, of_database::kParameters, before.properties.Entries(), database.properties.Entries());
  if (before.owner != database.owner || before.owner_is_role != database.owner_is_role) {
    record.Set(of_database::kOwner, database.owner)
        .Set(of_database::kOwnerType, database.owner_is_role ? kOwnedByRole : kOwnedByUser);
  }
  return record;
}

Struct NewRecord(const Table& table, const std::string& owner, const Settings& settings) {
  Struct record = Struct::Of(table.name, table.database, owner);
  record.Set(of_table::kStorage, BucketFields({}, std::nullopt).Set(of_storage::kParameters, {}))
      .Set(of_table::kPartitionColumns, {})
      .Set(of_table::kParameters, {{kBucketingParameter, "2"}})
      .Set(of_table::kKind, std::string(table.view ? kViewKind : kManagedKind));
  Patch(record, Table{}, table, settings);
  return record;
}

Struct Changed(Struct record, const Table& table, const Settings& settings) {
  const Table before = ToTable(record, settings);
  Patch(record, before, table, settings);
  if (before.storage != table.storage) RemoveStatistics(record, of_table::kParameters);
  return record;
}

Struct NewRecord(const Partition& partition, const Struct& table_record, const Settings& settings) {
  Struct record =
      Struct::Of(partition.values, table_record.Get(of_table::kDatabase), table_record.Get(of_table::kName));
  record.Set(of_partition::kStorage, table_record.Get(of_table::kStorage)).Set(of_partition::kParameters, {});
  return Changed(std::move(record), partition, settings);
}

Struct Changed(Struct record, const Partition& partition, const Settings& settings) {
  Struct descriptor = record.Get(of_partition::kStorage);
  Patch(descriptor, ToStorage(descriptor, settings), partition.storage, settings);
  RemoveStatistics(record, of_partition::kParameters);
  return record.Set(of_partition::kStorage, descriptor);
}

}  // namespace forager::catalog::metastore
