#include "catalog/metastore/reading.h"

#include <algorithm>

#include "base/text.h"
#include "catalog/metastore/json_text.h"
#include "io/file_system.h"
#include "types/storage_classes.h"
#include "types/type_list.h"

namespace forager::catalog::metastore {
namespace {

Settings ToProperties(const TextMap& parameters) {
  Settings properties = ToSettings(parameters);
  for (const char* name : kJsonProperties) {
    if (properties.Has(name)) properties.Set(name, ReadableJson(properties.Get(name)));
  }
  return properties;
}

std::vector<Column> ToUntypedColumns(const Structs& records) {
  std::vector<Column> columns;
  for (const Struct& record : records)
    columns.push_back({.name = ToLower(record.Get(of_column::kName)), .comment = record.Get(of_column::kComment)});
  return columns;
}

std::optional<Type> ToType(const std::string& name) {
  try {
    std::vector<Type> types = ParseTypeList(ToLower(name));
    if (types.size() == 1) return std::move(types.front());
    return std::nullopt;
  } catch (const Error&) {
    return std::nullopt;
  }
}

void AddTypes(const Structs& records, std::span<Column> columns) {
  for (size_t i = 0; i < records.size(); ++i) {
    const std::string name = records[i].Get(of_column::kType);
    std::optional<Type> type = ToType(name);
    if (!type) Fail("its column {} has the type {}, which forager lacks", columns[i].name, Quote(name, 200));
    columns[i].type = std::move(*type);
  }
}

std::optional<Buckets> ToBuckets(const Struct& descriptor, const Settings& properties) {
  Buckets buckets = {.count = descriptor.Get(of_storage::kBucketCount)};
  for (const std::string& name : descriptor.Get(of_storage::kBucketColumns)) buckets.columns.push_back(ToLower(name));
  for (const Struct& key : descriptor.Get(of_storage::kSortColumns))
    buckets.sorted_by.push_back({ToLower(key.Get(of_sort_column::kName)), key.Get(of_sort_column::kRises) == 0});
  if (buckets.count > 0 && !buckets.columns.empty()) return buckets;

  // Spark keeps its own from Hive.
  buckets = {.count = static_cast<int>(properties.GetInt("spark.sql.sources.schema.numBuckets", 0))};
  while (const auto name =
             properties.Find(fmt::format("spark.sql.sources.schema.bucketCol.{}", buckets.columns.size())))
    buckets.columns.push_back(ToLower(*name));
  return buckets.count > 0 && !buckets.columns.empty() ? std::optional(buckets) : std::nullopt;
}

// Hive's expanded text names every database and column. Spark's is the text as typed.
ViewDefinition ToView(const Struct& record, const Table& table) {
  const Settings& properties = table.properties;
  ViewDefinition view = {.query = record.Get(of_table::kExpandedText)};
  if (view.query.empty()) view.query = record.Get(of_table::kOriginalText);
  view.database = ToLower(
      properties.Get("view.catalogAndNamespace.part.1", properties.Get("view.default.database", table.database)));
  while (const auto name = properties.Find(fmt::format("view.query.out.col.{}", view.columns.size())))
    view.columns.push_back(ToLower(*name));
  if (view.columns.size() != table.columns.size()) view.columns.clear();
  return view;
}

// Read as Hive reads them, these would give wrong rows, or none.
void RefuseForeign(const Table& table) {
  const Settings& properties = table.properties;
  if (properties.Has("presto_view")) Fail("it is a view in the SQL of Presto or Trino");
  if (EqualsIgnoreCase(properties.Get("table_type"), "iceberg")) Fail("it is an Iceberg table");
  if (table.columns.empty()) Fail("only its SerDe, {}, knows its columns", table.storage.serde);
  const std::string source = ToLower(properties.Get("spark.sql.sources.provider", "hive"));
  if (source == "hive") return;
  if (table.storage.input_format != kParquetInputFormat && table.storage.input_format != kOrcInputFormat) {
    Fail("it is in Spark's own form, USING {}; define an EXTERNAL table over {}", source,
         table.storage.serde_properties.Get("path", "its files"));
  }
  if (source == "delta") Fail("it is a Delta Lake table");
  if (!table.partition_columns.empty() && properties.Get("spark.sql.partitionProvider") != "catalog")
    Fail("Spark has not recorded its partitions; run MSCK REPAIR TABLE in Spark");
}

}  // namespace

Settings ToSettings(const TextMap& parameters) {
  Settings settings;
  for (const auto& [name, value] : parameters) settings.Set(name, value);
  return settings;
}

std::string ToLocation(const std::string& uri, const Settings& settings) {
  const bool is_known = uri.starts_with("hdfs:/") || uri.starts_with("file:/") || uri.starts_with('/');
  return is_known ? io::Resolve(uri, settings) : uri;
}

Database ToDatabase(const Struct& record, const Settings& settings) {
  return {.name = ToLower(record.Get(of_database::kName)),
          .location = ToLocation(record.Get(of_database::kLocation), settings),
          .comment = record.Get(of_database::kComment),
          .owner = record.Get(of_database::kOwner),
          .owner_is_role = record.Get(of_database::kOwnerType) == kOwnedByRole,
          .properties = ToSettings(record.Get(of_database::kParameters))};
}

Storage ToStorage(const Struct& descriptor, const Settings& settings) {
  const Struct serde = descriptor.Get(of_storage::kSerde);
  Storage storage = {.location = ToLocation(descriptor.Get(of_storage::kLocation), settings),
                     .input_format = descriptor.Get(of_storage::kInputFormat),
                     .output_format = descriptor.Get(of_storage::kOutputFormat),
                     .serde = serde.Get(of_serde::kClass),
                     .serde_properties = ToProperties(serde.Get(of_serde::kParameters))};
  Settings& properties = storage.serde_properties;
  if (properties.Find(kAssumedSerde) == storage.serde) storage.serde.clear();
  properties.Erase(kAssumedSerde);
  if (properties.Find(kOldItemDelimiter) == properties.Find(kItemDelimiter)) properties.Erase(kOldItemDelimiter);
  return storage;
}

Table ToOutline(const Struct& record, const Settings& settings) {
  const Struct descriptor = record.Get(of_table::kStorage);
  const std::string kind = record.Get(of_table::kKind);
  Table table = {.database = ToLower(record.Get(of_table::kDatabase)),
                 .name = ToLower(record.Get(of_table::kName)),
                 .columns = ToUntypedColumns(descriptor.Get(of_storage::kColumns)),
                 .partition_columns = ToUntypedColumns(record.Get(of_table::kPartitionColumns)),
                 .properties = ToProperties(record.Get(of_table::kParameters))};
  Settings& properties = table.properties;
  properties.Set(kOwnerProperty, record.Get(of_table::kOwner));
  properties.Set(kCreationTimeProperty, std::to_string(record.Get(of_table::kCreationTime)));
  if (!properties.Has(kBucketingParameter)) properties.Set(kBucketingParameter, "1");
  if (kind == kViewKind) {
    table.columns = table.AllColumns();
    table.partition_columns.clear();
    table.view = ToView(record, table);
    return table;
  }
  table.external = kind == kExternalKind || EqualsIgnoreCase(properties.Get(kExternalProperty), "true");
  table.handler = properties.Get(kHandlerParameter);
  properties.Erase(std::string(kExternalProperty));
  properties.Erase(kHandlerParameter);
  table.storage = ToStorage(descriptor, settings);
  // The Metastore gives these a folder too, in which nothing is kept.
  if (!table.handler.empty())
    table.storage = {.serde = table.storage.serde, .serde_properties = table.storage.serde_properties};
  return table;
}

Table ToTable(const Struct& record, const Settings& settings) {
  Table table = ToOutline(record, settings);
  WithContext("forager cannot use the table " + table.DisplayName(), [&] {
    RefuseForeign(table);
    const Struct descriptor = record.Get(of_table::kStorage);
    const Structs keys = record.Get(of_table::kPartitionColumns);
    AddTypes(descriptor.Get(of_storage::kColumns), table.columns);
    AddTypes(keys, std::span(table.view ? table.columns : table.partition_columns).last(keys.size()));
    table.buckets = ToBuckets(descriptor, table.properties);
  });
  return table;
}

Partition ToPartition(const Struct& record, const Table& table, const Settings& settings) {
  const Struct descriptor = record.Get(of_partition::kStorage);
  Partition partition = {record.Get(of_partition::kValues), ToStorage(descriptor, settings)};
  if (partition.values.size() != table.partition_columns.size() || partition.storage.location.empty()) {
    Fail("the Metastore's record of the partition {} of {} is damaged; drop it in Hive",
         Quote(Join(partition.values, "/")), table.DisplayName());
  }
  // Of all encodings only this one cannot be read without the types that it was written in.
  if (descriptor.Get(of_storage::kSerde).Get(of_serde::kClass) != kLazyBinaryColumnarSerDe) return partition;
  Texts types;
  for (const Struct& column : descriptor.Get(of_storage::kColumns))
    types.push_back(ToLower(column.Get(of_column::kType)));
  for (size_t i = 0; i < std::min(types.size(), table.columns.size()); ++i) {
    if (types[i] != table.columns[i].type.Name())
      partition.storage.serde_properties.Set(std::string(kWrittenTypesProperty), Join(types, ","));
  }
  return partition;
}

}  // namespace forager::catalog::metastore
