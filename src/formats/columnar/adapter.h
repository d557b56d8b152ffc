// Reads a column that was stored as one type as another, at any nesting.
#pragma once

#include <duckdb/common/types/vector_cache.hpp>
#include <functional>
#include <memory>
#include <optional>
#include <string_view>

#include "types/batch.h"
#include "types/table.h"
#include "types/vectors.h"

namespace forager::formats {

// Hive has other rules for each format.
struct Matching {
  bool columns_by_name = false;
  bool fields_by_name = false;
  bool floats_as_printed = false;  // see ConvertValues()
};

// The field of the struct `stored` that stands for a table's field or column. Names match in any letter case.
std::optional<size_t> MatchField(const Type& stored, size_t index, std::string_view name, bool by_name);

// For one thread.
class ColumnAdapter {
 public:
  // Throws an Error if the types differ in shape, as an ARRAY and a STRING do.
  ColumnAdapter(Type stored, const Column& column, Matching matching);

  const Type& Stored() const { return stored_; }

  // Has `read` fill a vector of the stored type with `count` values, and makes them column `place` of the batch.
  void Read(Batch& batch, size_t place, size_t count, const std::function<void(Vector&)>& read);

 private:
  Type stored_;
  Type wanted_;
  Matching matching_;
  // Both are absent if the types are equal.
  std::unique_ptr<duckdb::VectorCache> cache_;
  std::unique_ptr<Vector> values_;
};

// Makes every row of a column NULL, for a file that lacks it.
void FillNulls(Vector& out, size_t count);

}  // namespace forager::formats
