// The syntax tree. Names are in lower case, and string literals are decoded.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "base/error.h"
#include "types/table.h"

namespace forager::hiveql {

// The offset of a byte in the script.
using Position = size_t;

// A fault at a place in the script. Script::Explain() adds the line, the column and the text.
struct ScriptError : Error {
  ScriptError(Position position, const std::string& message) : Error(message), position(position) {}

  Position position;
};

template <typename... Args>
[[noreturn]] void FailAt(Position position, fmt::format_string<Args...> format, Args&&... args) {
  throw ScriptError(position, fmt::format(format, std::forward<Args>(args)...));
}

// Expressions, queries and types nest no deeper than this, so code may recurse over them.
constexpr int kMaxNesting = 200;

struct Window;

struct Expression {
  enum class Kind {
    kNull,
    kBoolean,    // text: "true" or "false"
    kNumber,     // text: as written, in lower case, with its suffix (y, s, l, d, bd) and with a leading minus sign
    kString,     // text: the bytes
    kName,       // text: a column, or the table before a dot
    kField,      // arguments[0].text
    kSubscript,  // arguments[0][arguments[1]]
    kStar,       // text: the table of t.*, or empty
    kCast,       // arguments[0] as type. DATE '...', TIMESTAMP '...' and int(x) are casts too
    // text: a function or an operator. Operators go by Hive's names for them: + - * / % div & | ^ ~ negative positive
    // = <> < <= > >= <=> not like rlike isnull isnotnull; concat for ||; and, or (any number of arguments);
    // in (x, items...); between (x, low, high); when (condition, value, ..., [else]);
    // case (x, match, value, ..., [else]). NOT IN and its kin are wrapped in not. count(*) has no arguments.
    kCall,
  };

  Kind kind = Kind::kNull;
  Position position = 0;
  std::string text;
  std::vector<Expression> arguments;
  Type type;
  bool distinct = false;
  std::shared_ptr<const Window> window;  // OVER; a named window is already looked up
};

struct SortKey {
  Expression expression;
  bool descending = false;
  bool nulls_first = true;  // unless stated, the opposite of descending
};

struct Window {
  // Rows or values from the current row: negative for PRECEDING, 0 for CURRENT ROW, and none for UNBOUNDED.
  struct Frame {
    bool rows = false;  // ROWS, not RANGE
    std::optional<int64_t> start;
    std::optional<int64_t> end;
  };

  std::vector<Expression> partition_by;
  std::vector<SortKey> order_by;
  std::optional<Frame> frame;
};

struct TableName {
  std::string database;  // empty for the current one
  std::string name;
  Position position = 0;
};

struct Query;

enum class JoinKind { kInner, kLeft, kRight, kFull, kLeftSemi };

// What FROM names. A comma or CROSS JOIN is an inner join with no condition.
struct Source {
  enum class Kind { kTable, kSubquery, kJoin };

  Kind kind = Kind::kTable;
  std::string alias;  // may be empty, for a subquery too
  TableName table;
  std::shared_ptr<const Query> subquery;
  JoinKind join = JoinKind::kInner;
  std::vector<Source> sides;  // left and right
  std::optional<Expression> condition;
};

struct SelectItem {
  Expression expression;
  std::string alias;  // may be empty. In `name STRING` it is "string"
};

struct Select {
  Position position = 0;
  bool distinct = false;
  std::vector<SelectItem> items;
  std::optional<Source> from;
  std::optional<Expression> where;
  std::vector<Expression> group_by;
  std::optional<Expression> having;
};

// A run of UNION ALL, or of UNION DISTINCT.
struct Union {
  Position position = 0;
  bool distinct = false;
  std::vector<Query> queries;
};

struct Values {
  Position position = 0;
  std::vector<std::vector<Expression>> rows;
};

struct NamedQuery {
  std::string name;
  std::shared_ptr<const Query> query;
};

struct Query {
  std::vector<NamedQuery> with;
  std::variant<Select, Union, Values> body;
  // ORDER BY, SORT BY or CLUSTER BY: one total order meets the promise of each. DISTRIBUTE BY changes no result.
  std::vector<SortKey> order_by;
  std::optional<uint64_t> limit;
  uint64_t offset = 0;
};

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

// SET name=value sets; SET name prints.
struct Set {
  std::string name;
  std::optional<std::string> value;
};

struct Statement {
  using Body =
      std::variant<Query, Insert, InsertDirectory, CreateTable, DropTable, TruncateTable, LoadData, AddPartitions,
                   DropPartitions, RepairTable, AddColumns, ChangeColumn, SetProperties, CreateDatabase, DropDatabase,
                   UseDatabase, ShowDatabases, ShowTables, ShowPartitions, DescribeTable, Set>;

  Position position = 0;
  bool explain = false;  // only of a statement that holds a query
  Body body;
};

}  // namespace forager::hiveql
