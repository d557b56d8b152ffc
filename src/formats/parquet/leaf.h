// The values of one leaf of a Parquet schema.
#pragma once

#include <parquet/column_reader.h>
#include <parquet/metadata.h>

#include <memory>
#include <vector>

#include "formats/columnar/projection.h"
#include "formats/parquet/times.h"

namespace forager::formats {

// Reads a leaf of one row group, some rows at a time.
class LeafReader {
 public:
  LeafReader(std::shared_ptr<parquet::internal::RecordReader> records, const ParquetTimes& times)
      : records_(std::move(records)), times_(&times) {}

  // Moves on to the next `rows` rows.
  void Advance(size_t rows);

  // The levels of those rows' entries. Either is empty if the leaf has no such levels, which are then all 0.
  std::span<const int16_t> Definitions() const;
  std::span<const int16_t> Repetitions() const;

  // Gives the elements of `out` that are not NULL the leaf's values. Strings are valid until the next Advance().
  void Fill(const Type& type, size_t count, Vector& out);

 private:
  void FillBytes(const Type& type, size_t count, Vector& out);

  std::shared_ptr<parquet::internal::RecordReader> records_;
  const ParquetTimes* times_;
  std::vector<std::shared_ptr<arrow::Array>> strings_;
};

// What the statistics of a leaf of `type` prove.
Summary SummarizeLeaf(const Type& type, const parquet::ColumnDescriptor& leaf,
                      const parquet::ColumnChunkMetaData& chunk, const ParquetTimes& times);

}  // namespace forager::formats
