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
    kSet,        // `outputs`, from each input's columns in `rows`, combined by `set`
    kExpand,     // each of the input's rows once for each item in the lists that `outputs` give, with those items
    kSubquery,   // the first input's columns, and one output: the operator exists, in (x, column) or value (column)
                 // over the second input, whose filters may use the first's columns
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

  std::optional<hiveql::Sample> sample;  // the scan reads only its first splits, up to this share or size

  // Of an aggregate, as indexes of `outputs`. Its aggregate grouping__id has a bit for each key that a set leaves out.
  std::vector<std::set<size_t>> grouping_sets;

  hiveql::SetOperation::Kind set = hiveql::SetOperation::Kind::kUnion;
  bool distinct = false;  // for INTERSECT and EXCEPT

  hiveql::JoinKind join = hiveql::JoinKind::kInner;

  std::vector<SortKey> order;
  size_t ties = 0;  // the last keys of `order`, which only break ties
  uint64_t offset = 0;
  std::optional<uint64_t> limit;  // on a scan: the most rows that are wanted of it
};

// A column of a result, and the names that find it.
struct NamedColumn {
  std::string qualifier;
  std::string name;
  Type type;
  ColumnId id = 0;
  bool hidden = false;  // found only with its qualifier, as the columns of USING are

  Scalar Ref() const { return ColumnRef(id, type, name); }
};

struct Relation {
  Step step;
  std::vector<NamedColumn> columns;
  std::optional<ColumnId> origin;
  // The order in which the rows come, in name: it breaks ties, so that no result depends on the threads.
  std::vector<SortKey> sequence;
  bool shows_sequence = false;  // Hive gives the rows in that order, as it does after GROUP BY

  // The origin column, or NULL.
  Scalar Origin() const;
  std::vector<Column> Schema() const;
};

// Puts `above` on top of `step`.
void Stack(Step& step, Step above);

// Whether `test` holds for `step` or any below it.
bool AnyStep(const Step& step, const std::function<bool(const Step&)>& test);

// Whether a second run of this step alone could give other rows, or count a bad value again.
bool IsVolatile(const Step& step);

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
