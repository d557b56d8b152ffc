// An expression after analysis: names are resolved, every node has its Hive type, and every cast is explicit.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "types/predicate.h"
#include "types/type.h"

namespace duckdb {
class Vector;
}

namespace forager::engine {

// Names a column anywhere in one statement's plan. A column keeps its id through subqueries and aliases.
using ColumnId = size_t;
using ColumnSet = std::set<ColumnId>;

// Computes `count` elements of `result`. All vectors are flat, and the result starts with no NULLs. Its strings may
// point into the arguments. Called from many threads at once.
using Kernel = std::function<void(std::span<duckdb::Vector> arguments, size_t count, duckdb::Vector& result)>;

struct Aggregator;
struct WindowSpec;

struct Scalar {
  enum class Kind {
    kColumn,
    kLiteral,
    kKernel,  // one of our functions
    // What DuckDB computes as Hive does, on arguments of equal types: = <> < <= > >= <=> and or not isnull isnotnull
    // between coalesce, and `when` (condition, value, ..., else).
    kOperator,
    kAggregate,  // one of ours if it has an `aggregator`, and otherwise DuckDB's, by its name there
    kWindow,     // likewise
    kSubquery,   // the one numbered `column`, until the analyser has made it a step
  };

  Kind kind = Kind::kLiteral;
  Type type;
  std::string name;  // of the column or function. Kernels of equal name, type and arguments give equal results
  std::vector<Scalar> arguments;

  ColumnId column = 0;
  std::optional<Constant> value;  // a literal's; none for NULL
  std::shared_ptr<const Kernel> kernel;
  std::shared_ptr<const Aggregator> aggregator;
  size_t constant_arguments = 0;  // the last arguments, which the kernel already holds and is not given
  bool reports = false;           // the kernel counts bad values or draws lots, so it must see each row once
  bool distinct = false;
  std::shared_ptr<const WindowSpec> window;

  bool IsLiteral() const { return kind == Kind::kLiteral; }
  bool IsNull() const { return IsLiteral() && !value; }
  bool IsOperator(std::string_view operator_name) const { return kind == Kind::kOperator && name == operator_name; }
};

struct SortKey {
  Scalar value;
  bool descending = false;
  bool nulls_first = true;
};

struct WindowSpec {
  struct Frame {
    bool rows = false;
    std::optional<int64_t> start;  // as in hiveql::Window
    std::optional<int64_t> end = 0;

    bool operator==(const Frame&) const = default;
  };

  std::vector<Scalar> partition_by;
  std::vector<SortKey> order_by;
  Frame frame;
  bool skips_nulls = false;
};

Scalar ColumnRef(ColumnId id, Type type, std::string name);
Scalar Literal(Type type, std::optional<Constant> value);
Scalar Operator(std::string name, Type type, std::vector<Scalar> arguments);

// The AND of conditions, of which there is at least one.
Scalar Conjunction(std::vector<Scalar> conditions);

// Whether the two always have the same value.
bool Same(const Scalar& a, const Scalar& b);

// Calls `visit` with each argument and window key of `scalar`.
void ForEachChild(const Scalar& scalar, const std::function<void(const Scalar&)>& visit);

// The same, to change them.
void RewriteChildren(Scalar& scalar, const std::function<void(Scalar&)>& rewrite);

// Whether it must see each row once and where it stands: see Scalar::reports.
bool IsVolatile(const Scalar& scalar);

void CollectColumns(const Scalar& scalar, ColumnSet& columns);
bool UsesOnly(const Scalar& scalar, const ColumnSet& columns);
bool Contains(const Scalar& scalar, Scalar::Kind kind);

// For EXPLAIN.
std::string ToText(const Scalar& scalar);

}  // namespace forager::engine
