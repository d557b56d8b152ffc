// A scan's columns and predicate, matched to a file that carries its own schema and statistics.
#pragma once

#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "formats/columnar/adapter.h"
#include "formats/file_format.h"

namespace forager::formats {

// What statistics prove about one primitive column or field in some rows. The default proves nothing.
struct Summary {
  bool has_null = true;
  bool has_value = true;
  std::optional<Constant> min;  // in the stored type; the bounds need not be tight
  std::optional<Constant> max;
  bool has_nan = false;  // which the bounds leave out, and which is greater than any number
};

// `path` is a stored column's index, and then those of the fields below it.
using Summarize = std::function<Summary(std::span<const size_t> path)>;

// For one thread.
class Projection {
 public:
  // `stored` is the file's row, as a STRUCT. All arguments outlive the projection.
  Projection(const Type& stored, std::span<const Column> columns, const ReadRequest& request, Matching matching);

  // The stored columns to read, rising.
  const std::vector<size_t>& Needed() const { return needed_; }

  bool HasPredicate() const { return !request_.predicate.IsTrue(); }

  // False only if none of the summarized rows meets the predicate.
  bool MayMatch(const Summarize& summarize) const { return MayMatch(request_.predicate, summarize); }

  // Fills `batch` with `count` rows, the first of which is at `position`. `read` fills a vector with the stored column
  // Needed()[index].
  void Fill(Batch& batch, size_t count, uint64_t position, const std::function<void(size_t index, Vector&)>& read);

 private:
  struct Source {
    size_t column;  // among the stored
    ColumnAdapter adapter;
  };

  // Columns that have no names of their own go by position.
  void CheckNames();
  bool MayMatch(const Predicate& predicate, const Summarize& summarize) const;
  Summary SummaryFor(const Predicate& comparison, const Summarize& summarize) const;

  const Type& stored_;
  std::span<const Column> columns_;
  const ReadRequest& request_;
  Matching matching_;
  std::vector<std::optional<Source>> sources_;  // for each column asked for; nothing if the file lacks it
  std::vector<size_t> needed_;
  std::string remark_;
};

// How many rows to a batch, of `rows` that take about `bytes` in memory: wide rows come in smaller batches.
size_t BatchRowsFor(uint64_t rows, uint64_t bytes);

}  // namespace forager::formats
