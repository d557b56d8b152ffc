// The syntax tree of queries. Names are in lower case, and string literals are decoded.
#pragma once

#include <map>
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

struct Query;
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
    kSubquery,  // text: "" for its one value; "exists"; or "in", of arguments[0]
  };

  Kind kind = Kind::kNull;
  Position position = 0;
  std::string text;
  std::vector<Expression> arguments;
  Type type;
  bool distinct = false;
  std::shared_ptr<const Window> window;  // OVER; a named window is already looked up
  std::shared_ptr<const Query> query;
};

// CREATE TEMPORARY MACRO name(parameters) body
struct Macro {
  std::vector<Column> parameters;
  Expression body;
};
using Macros = std::map<std::string, Macro>;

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

enum class JoinKind { kInner, kLeft, kRight, kFull, kLeftSemi };

// TABLESAMPLE
struct Sample {
  enum class Kind { kBucket, kPercent, kBytes, kRows };

  Kind kind = Kind::kBucket;
  Position position = 0;
  double amount = 0;  // the bucket's number, from 1; or how much is wanted
  int64_t buckets = 0;
  std::vector<Expression> keys;  // ON
};

// What FROM names. A comma or CROSS JOIN is an inner join with no condition.
struct Source {
  enum class Kind { kTable, kSubquery, kJoin, kLateralView };

  Kind kind = Kind::kTable;
  std::string alias;  // may be empty, for a subquery too
  std::vector<std::string> column_aliases;
  TableName table;
  std::optional<Sample> sample;
  std::shared_ptr<const Query> subquery;
  JoinKind join = JoinKind::kInner;     // kLeft for LATERAL VIEW OUTER
  std::vector<Source> sides;            // left and right; a lateral view has just a left
  std::optional<Expression> condition;  // ON; or a lateral view's call
  std::vector<Expression> shared;       // the kName of each column of USING
};

struct SelectItem {
  Expression expression;
  std::vector<std::string> aliases;  // several only for a table function. In `name STRING` it is "string"
};

// SELECT TRANSFORM(items) USING command, MAP or REDUCE.
struct Transform {
  std::string command;
  Storage input;  // the ROW FORMAT of the rows that the command gets
  Storage output;
  std::vector<Column> columns;  // none if there is no AS
};

struct Select {
  Position position = 0;
  bool distinct = false;
  std::vector<SelectItem> items;
  std::optional<Transform> transform;
  std::optional<Source> from;
  std::optional<Expression> where;
  std::vector<Expression> group_by;
  // ROLLUP and CUBE are written out as sets. Keys of a set that GROUP BY does not list count as if it did.
  std::vector<std::vector<Expression>> grouping_sets;
  std::optional<Expression> having;
};

// A run of one operator.
struct SetOperation {
  enum class Kind { kUnion, kIntersect, kExcept };

  Position position = 0;
  Kind kind = Kind::kUnion;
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
  std::variant<Select, SetOperation, Values> body;
  // ORDER BY, SORT BY or CLUSTER BY: one total order meets the promise of each.
  std::vector<SortKey> order_by;
  bool sorts_parts = false;               // it was not ORDER BY
  std::vector<Expression> distribute_by;  // changes no result, since all rows are in one part
  std::optional<uint64_t> limit;
  uint64_t offset = 0;
};

}  // namespace forager::hiveql
