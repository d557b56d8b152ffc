// Parquet's schemas and Hive's types.
//
// Parquet stores only the leaves of a nested column, each as entries with two levels. The definition level tells how
// far down the path to the leaf the entry is present, and the repetition level in which list on that path it is the
// next item, or is 0 for the first entry of a row.
#pragma once

#include <parquet/schema.h>

#include <memory>
#include <span>
#include <vector>

#include "types/table.h"

namespace forager::formats {

struct Levels {
  int16_t definition = 0;
  int16_t repetition = 0;
};

inline Levels ItemLevels(Levels list) {
  return {static_cast<int16_t>(list.definition + 1), static_cast<int16_t>(list.repetition + 1)};
}

// Where a column or a part of one lies in a file. Its children are those of its Type.
struct ParquetPart {
  // An entry is at least this defined if the part is not NULL.
  Levels levels;
  int first_leaf = 0;
  int end_leaf = 0;
  std::vector<ParquetPart> children;
};

struct ParquetRow {
  Type type;  // a STRUCT, whose field names keep their letter case
  ParquetPart part;
};

// Knows the forms of lists and maps that older writers used.
ParquetRow FromParquetSchema(const parquet::SchemaDescriptor& schema);

// As Hive 3 reads it: TIMESTAMP is INT96 and DECIMAL has a fixed length. All but the keys of maps is optional.
std::shared_ptr<parquet::schema::GroupNode> ToParquetSchema(std::span<const Column> columns);

}  // namespace forager::formats
