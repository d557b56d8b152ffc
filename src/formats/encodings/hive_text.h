// Hive's text encoding (LazySimpleSerDe), for text files, SequenceFile, RCFile and HBase's string cells alike.
//
// Parts are joined by one separator byte for each level of nesting. Level 0 joins the fields of a row.
//
//   ARRAY, STRUCT   a <L> b <L> c                     the parts are at level L+1
//   MAP             k <L+1> v <L> k <L+1> v           keys and values are at level L+2
//   UNIONTYPE       tag <L> value                     the value is at level L+1
//
// A cell is not checked for the bytes that end it: in HBase and RCFile it may hold level 0's separator and newlines.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "base/settings.h"
#include "formats/encodings/encoding.h"
#include "types/type.h"

namespace forager::formats {

struct TextOptions {
  // From a table's properties, as Table::AllProperties() gives them.
  static TextOptions From(const Settings& properties);

  // Throws an Error if there are not that many levels.
  char Separator(size_t level) const;

  std::string separators;  // by level
  std::optional<char> escape;
  bool escape_line_ends = false;  // write LF and CR as the escape byte and n or r
  std::string null_format;
  bool reads_null_format = true;  // false where the container has its own way to say NULL
  bool last_takes_rest = false;   // the last field of a row or STRUCT keeps any further separators
  bool extended_booleans = false;
  std::vector<std::string> timestamp_formats;

  // The cells are HBase's. NULL parts are then written empty wherever that reads back as NULL, a NULL map value is its
  // key alone, and the advice for raw bytes is to map the column with #b.
  bool in_hbase = false;
  // They are row keys, in which any other NULL part is refused: its bytes would make another row than Hive's.
  bool in_row_key = false;
};

// The level of a table's column, and of the values of a map that stands for an HBase family.
constexpr size_t kColumnLevel = 1;
constexpr size_t kFamilyValueLevel = 3;

// Both copy what they need, and throw an Error if `type` nests deeper than there are separators.
std::unique_ptr<Decoder> MakeTextDecoder(const Type& type, const TextOptions& options, size_t level = kColumnLevel);
std::unique_ptr<Encoder> MakeTextEncoder(const Type& type, const TextOptions& options, size_t level = kColumnLevel);

}  // namespace forager::formats
