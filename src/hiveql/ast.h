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
  bool of_view = false;
};

// CREATE VIEW, or ALTER VIEW ... AS.
struct CreateView {
  enum class IfTaken { kFail, kKeep, kReplace };

  TableName name;
  IfTaken if_taken = IfTaken::kFail;
  bool must_exist = false;
  std::vector<Column> columns;  // if listed; they have no types
  Settings properties;
  Query query;
  std::string text;  // of the query
};

struct CreateMacro {
  std::string name;
  Position position = 0;
  Macro macro;
};

struct DropMacro {
  std::string name;
  Position position = 0;
  bool if_exists = false;
};

// One that changes nothing which forager has, such as RELOAD FUNCTION.
struct Ignored {};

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

// The actions of AlterTable.
namespace alter {

struct Rename {
  TableName to;
};

struct RenamePartition {
  PartitionSpec to;
};

// The altered table takes the partitions from `source`.
struct ExchangePartition {
  TableName source;
};

// ADD COLUMNS or REPLACE COLUMNS.
struct AddColumns {
  bool replace = false;
  std::vector<Column> columns;
};

// CHANGE [COLUMN] old new type, or PARTITION COLUMN (name type).
struct ChangeColumn {
  std::string old_name;
  Column column;
  bool keeps_comment = true;
  bool of_partitioning = false;
  bool first = false;
  std::string after;  // may be empty
};

struct SetProperties {
  Settings properties;
};

struct UnsetProperties {
  bool of_serde = false;
  bool if_exists = false;
  std::vector<std::string> names;
};

// SET LOCATION, FILEFORMAT, SERDE or SERDEPROPERTIES. What is empty stays as it is, but a format brings its SerDe.
struct SetStorage {
  Storage storage;
};

// CLUSTERED BY, or NOT CLUSTERED.
struct SetBuckets {
  std::optional<Buckets> buckets;
};

struct NotSorted {};

struct Concatenate {};

// TOUCH, and what changes only things that forager does not keep: skew, statistics, constraints and owners.
struct Touch {};

}  // namespace alter

// ALTER TABLE t [PARTITION (...)] action, or ALTER VIEW.
struct AlterTable {
  using Action = std::variant<alter::Rename, alter::RenamePartition, alter::ExchangePartition, alter::AddColumns,
                              alter::ChangeColumn, alter::SetProperties, alter::UnsetProperties, alter::SetStorage,
                              alter::SetBuckets, alter::NotSorted, alter::Concatenate, alter::Touch>;

  TableName table;
  bool of_view = false;
  PartitionSpec partition;
  Position position = 0;  // of the action
  Action action;
  bool cascade = false;
};

struct CreateDatabase {
  std::string name;
  bool if_not_exists = false;
  std::string comment;
  std::string location;  // may be empty
  Settings properties;
};

// What is empty stays as it is.
struct AlterDatabase {
  std::string name;
  std::string location;
  std::string owner;
  bool owner_is_role = false;
  Settings properties;
};

struct DropDatabase {
  std::string name;
  bool if_exists = false;
  bool cascade = false;
};

struct UseDatabase {
  std::string name;
};

// In a pattern, * stands for any letters, a dot for one, and | parts alternatives.
struct ShowDatabases {
  std::string pattern = "*";
};

struct ShowTables {
  std::string database;  // empty for the current one
  std::string pattern = "*";
  bool only_views = false;
};

struct ShowColumns {
  TableName table;
  std::string pattern = "*";
};

struct ShowFunctions {
  std::string pattern = "*";
  bool is_regex = false;  // as it is without LIKE
};

struct ShowProperties {
  TableName table;
  std::optional<std::string> name;
};

struct ShowCreateTable {
  TableName table;
};

struct ShowCreateDatabase {
  std::string name;
};

struct ShowPartitions {
  TableName table;
  PartitionSpec partition;
};

struct DescribeTable {
  enum class Style { kPlain, kExtended, kFormatted };

  Style style = Style::kPlain;
  TableName table;
  PartitionSpec partition;
  std::vector<Expression> column;  // the kName of a column, and then of each field below it
};

struct DescribeDatabase {
  bool extended = false;
  std::string name;
};

struct DescribeFunction {
  bool extended = false;
  std::string name;
};

struct Statement {
  using Body = std::variant<Query, Insert, InsertDirectory, MultiInsert, CreateTable, DropTable, TruncateTable,
                            LoadData, AddPartitions, DropPartitions, RepairTable, AlterTable, CreateView, CreateMacro,
                            DropMacro, Ignored, CreateDatabase, AlterDatabase, DropDatabase, UseDatabase, ShowDatabases,
                            ShowTables, ShowColumns, ShowFunctions, ShowProperties, ShowCreateTable, ShowCreateDatabase,
                            ShowPartitions, DescribeDatabase, DescribeFunction, DescribeTable>;

  Position position = 0;
  bool explain = false;  // only of a statement that holds a query
  Body body;
  // The kName of each that it calls by name. Those that call Java have their arguments: strings, or else kNull.
  std::vector<Expression> functions;
};

}  // namespace forager::hiveql
