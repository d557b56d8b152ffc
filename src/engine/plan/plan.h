// A query after analysis: a tree of steps that pass columns up by id.
#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "engine/plan/scalar.h"
#include "hiveql/query.h"
#include "types/table.h"

namespace forager::engine {

struct Output {
  ColumnId id = 0;
  Scalar value;
};

// A row's origin is a BIGINT column that rises in source order: the number of its split among all the statement's, then
// kPositionBits of its position there. It serves ties, sample() and messages, and ends at a join or an aggregate.
// The rows of VALUES count up from here, unless they have a place among other sources.
constexpr int64_t kFirstValuesOrigin = INT64_MIN / 2;

struct Step {
  enum class Kind {
    kScan,       // `outputs` of `table` that meet `conditions`, and `origin`
    kValues,     // `rows`, as the columns `outputs`, and `origin`
    kFilter,     // the input's rows that meet `conditions`
    kCompute,    // the input's columns, and `outputs`, which may be window functions
    kAggregate,  // `outputs` alone: the aggregates, grouped by the others
    kJoin,       // the columns of both inputs, matched by `conditions`
    kUnion,      // `outputs`, from each input's columns in `rows`
    kOrder,      // the input's rows, sorted by `order` and cut by `offset` and `limit`
  };

  Kind kind = Kind::kValues;
  std::vector<Step> inputs;
  std::vector<Output> outputs;
  std::vector<Scalar> conditions;
  std::vector<std::vector<Scalar>> rows;

  std::shared_ptr<const Table> table;
  std::vector<size_t> table_columns;  // where each of a scan's outputs is in the table
  ColumnId origin = 0;
  int64_t first_origin = kFirstValuesOrigin;  // of `rows`
  bool serial = false;                        // the scan gives its rows in source order, on one thread

  hiveql::JoinKind join = hiveql::JoinKind::kInner;

  std::vector<SortKey> order;
  uint64_t offset = 0;
  std::optional<uint64_t> limit;  // on a scan: the most rows that are wanted of it
};

// A column of a result, and the names that find it.
struct NamedColumn {
  std::string qualifier;
  std::string name;
  Type type;
  ColumnId id = 0;

  Scalar Ref() const { return ColumnRef(id, type, name); }
};

struct Relation {
  Step step;
  std::vector<NamedColumn> columns;
  std::optional<ColumnId> origin;

  // The origin column, or NULL.
  Scalar Origin() const;
  std::vector<Column> Schema() const;
};

// Puts `above` on top of `step`.
void Stack(Step& step, Step above);

// The scan under `step`, if nothing but filters and per-row expressions lie between them.
Step* StreamedScan(Step& step);

// Whether `step` only filters, projects and limits the rows of one scan or list of values.
bool IsStream(const Step& step);

// Whether the order of the rows was asked for.
bool IsSorted(const Step& step);

// For EXPLAIN: a line a step, indented by depth. `scan_details` gives the lines under a scan.
std::vector<std::string> Explain(const Step& step,
                                 const std::function<std::vector<std::string>(const Step&)>& scan_details);

}  // namespace forager::engine
