// A job's tables in a Hive Metastore.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "jobs/script.h"
#include "types/table.h"

namespace forager::jobs {

// The settings by which a side reaches its Metastore and HDFS, from objects of Hive's and Hadoop's. Those may be null.
Settings HiveSettings(std::initializer_list<const Node*> objects);

// Makes that Metastore the script's catalog. Called before anything else is added to the script.
void UseMetastore(const Settings& own, Translation& translation);

// A table, as its Metastore defines it while the job is translated.
class HiveTable {
 public:
  HiveTable(const Node& database, const Node& name, Settings own, Translation& translation);

  const Table& Defined() const { return table_; }

  // The column that `name` names, among Table::AllColumns().
  size_t Find(const Node& name) const;

  // The values of "column=value" items, which name the leading partition columns in order. `where` has the items.
  std::vector<std::string> PartitionValues(const Node& where, std::span<const std::string_view> items) const;

  // The partitions that start with these values.
  std::vector<Partition> PartitionsUnder(std::span<const std::string> values) const;

  // A source, without fields, of the partitions under each of `wanted`, or of all rows if there are none.
  Source Read(std::span<const std::vector<std::string>> wanted) const;

  // A target, without values, that replaces the partition, or the rows of a table that has none.
  Target Overwrite(std::span<const std::string> values) const;

 private:
  bool IsInCatalog() const;
  std::string FullName() const;
  std::string PartitionClause(std::span<const std::string> values) const;
  std::string Condition(std::span<const std::string> values) const;
  std::string DefineCopy(std::span<const std::vector<std::string>> wanted) const;

  const Node& name_;
  Settings own_;
  Settings settings_;  // the run's, overridden by the side's own
  Translation& translation_;
  Table table_;
  std::vector<Partition> partitions_;  // with their values only
};

// A column as a field of the record. Its dates and times are the machine's.
Field FieldOf(const Column& column);

// The expression of `field` as a value of a column.
std::string ValueFor(const Column& column, const Field& field, const Conversions& conversions);

}  // namespace forager::jobs
