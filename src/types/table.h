// What a table definition holds. It has the shape of the Hive Metastore's, with Hive's class and property names.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/settings.h"
#include "types/type.h"

namespace forager {

struct Column {
  std::string name;  // in lower case
  Type type;
  std::string comment;

  bool operator==(const Column&) const = default;
};

// Where and how files are kept.
struct Storage {
  std::string location;  // a full URI once the table is in the catalog
  std::string input_format;
  std::string output_format;
  // Empty for a plain STORED AS RCFILE, whose files decide between text and binary cells.
  std::string serde;
  // With ROW FORMAT DELIMITED's clauses, as field.delim, collection.delim, mapkey.delim, line.delim, escape.delim and
  // serialization.null.format.
  Settings serde_properties;

  bool operator==(const Storage&) const = default;
};

struct Buckets {
  struct SortColumn {
    std::string name;
    bool descending = false;
  };

  int count = 0;
  std::vector<std::string> columns;
  std::vector<SortColumn> sorted_by;
};

struct ViewDefinition {
  std::string query;                 // as typed, with its variables replaced
  std::string database;              // of the tables that it names without one
  std::vector<std::string> columns;  // the query's own names for them, so that * gains none later
  Settings sources;  // for the same end, the columns of each table that it read when made, with commas between
};

struct Table {
  std::string database;
  std::string name;
  bool external = false;
  bool temporary = false;  // it lasts for one run, and is in no stored catalog
  std::vector<Column> columns;
  std::vector<Column> partition_columns;
  Storage storage;
  std::optional<Buckets> buckets;
  std::string handler;                 // the class of STORED BY; empty for a table of files
  Settings properties;                 // with the table's COMMENT, as "comment"
  std::optional<ViewDefinition> view;  // it has no storage then

  // As messages show it: without the database if that is `default`.
  std::string DisplayName() const;

  // The columns, then the partition columns. Scans and sinks number columns in this order.
  std::vector<Column> AllColumns() const;

  // What a SerDe sees: the SerDe properties, overridden by the table's.
  Settings AllProperties() const;

  // Whether DROP deletes the data: a managed table, or one with external.table.purge.
  bool OwnsData() const;
};

// Stands for NULL, and for the empty string, among a partition's values.
constexpr std::string_view kDefaultPartition = "__HIVE_DEFAULT_PARTITION__";

struct Partition {
  std::vector<std::string> values;  // one for each partition column, as text and not escaped
  Storage storage;
};

// The index of the column called `name`.
std::optional<size_t> FindColumn(const std::vector<Column>& columns, std::string_view name);
std::vector<std::string> ColumnNames(const std::vector<Column>& columns);

}  // namespace forager
