// The syntax tree of statements.
#pragma once

#include "hiveql/query.h"

namespace forager::hiveql {

// One `column = value` of PARTITION (...). A dynamic partition has no value; only DROP PARTITION has other comparisons.
struct PartitionTerm {
  std::string column;
  Position position = 0;
  std::string comparison = "=";  // = <> < <= > >=
  std::optional<Expression> value;
};
using PartitionSpec = std::vector<PartitionTerm>;

struct Insert {
  TableName table;
  bool overwrite = false;
  PartitionSpec partition;
  bool if_not_exists = false;
  std::vector<Expression> columns;  // the kName of each, if listed
  Query query;
  bool bulk_load = false;  // /*+USE_BULKLOAD*/ stands anywhere in the statement
};

struct InsertDirectory {
  bool local = false;
  Storage storage;  // with the path as written
  Query query;
};

// FROM ... INSERT ... INSERT ...; each query has its own copy of the FROM and WITH clauses.
struct MultiInsert {
  std::vector<std::variant<Insert, InsertDirectory>> inserts;
};

// Storage holds just what was written, with STORED AS turned into class names: with no such clause its formats are
// empty, and with no ROW FORMAT or STORED AS so is its serde.
struct CreateTable {
  TableName name;
  bool if_not_exists = false;
  Table table;  // without its name
  std::optional<TableName> like;
  std::optional<Query> as_select;
};

struct DropTable {
  TableName table;
  bool if_exists = false;
  bool purge = false;
};

struct TruncateTable {
  TableName table;
  PartitionSpec partition;
};

struct LoadData {
  bool local = false;
  std::string path;
  bool overwrite = false;
  TableName table;
  PartitionSpec partition;
};

struct AddPartitions {
  struct Item {
    PartitionSpec partition;
    std::string location;  // may be empty
  };

  TableName table;
  bool if_not_exists = false;
  std::vector<Item> items;
};

struct DropPartitions {
  TableName table;
  bool if_exists = false;
  bool purge = false;
  std::vector<PartitionSpec> partitions;
};

// MSCK [REPAIR] TABLE t [ADD | DROP | SYNC PARTITIONS]. Without REPAIR it only reports.
struct RepairTable {
  TableName table;
  bool repair = false;
  bool add = true;
  bool drop = false;
};

// ALTER TABLE t ADD COLUMNS or REPLACE COLUMNS.
struct AddColumns {
  TableName table;
  bool replace = false;
  std::vector<Column> columns;
};

// ALTER TABLE t CHANGE [COLUMN] old new type.
struct ChangeColumn {
  TableName table;
  std::string old_name;
  Column column;
};

// ALTER TABLE t SET TBLPROPERTIES or SET SERDEPROPERTIES.
struct SetProperties {
  TableName table;
  bool of_serde = false;
  Settings properties;
};

struct CreateDatabase {
  std::string name;
  bool if_not_exists = false;
  std::string location;  // may be empty
};

struct DropDatabase {
  std::string name;
  bool if_exists = false;
  bool cascade = false;
};

struct UseDatabase {
  std::string name;
};

struct ShowDatabases {};

struct ShowTables {
  std::string database;  // empty for the current one
};

struct ShowPartitions {
  TableName table;
  PartitionSpec partition;
};

struct DescribeTable {
  TableName table;
};

struct Statement {
  using Body =
      std::variant<Query, Insert, InsertDirectory, MultiInsert, CreateTable, DropTable, TruncateTable, LoadData,
                   AddPartitions, DropPartitions, RepairTable, AddColumns, ChangeColumn, SetProperties, CreateDatabase,
                   DropDatabase, UseDatabase, ShowDatabases, ShowTables, ShowPartitions, DescribeTable>;

  Position position = 0;
  bool explain = false;  // only of a statement that holds a query
  Body body;
  std::vector<Expression> functions;  // the kName of each that it calls by name
};

}  // namespace forager::hiveql
