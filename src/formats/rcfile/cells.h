// How the cells of an RCFile are encoded. Hive's files do not say, so ours do, and others' are tried both ways.
#pragma once

#include <optional>
#include <vector>

#include "formats/encodings/hive_text.h"
#include "formats/file_format.h"
#include "formats/synced/records.h"

namespace forager::formats {

enum class Cells { kText, kBinary };

// What a table says.
struct RcTable {
  // Throws an Error for a SerDe that RCFile cannot have.
  static RcTable From(const FormatOptions& options);

  std::vector<Column> columns;
  TextOptions text;
  std::optional<Cells> declared;
  std::optional<Cells> preferred;   // by hive.default.rcfile.serde
  std::vector<Type> written_types;  // of a partition that is older than the columns

  Cells Written() const { return declared.value_or(preferred.value_or(Cells::kBinary)); }
};

// What a file has.
struct CellLayout {
  Cells cells = Cells::kBinary;
  // To decode each of the table's columns as. A binary cell changes with its type, which may have been widened since.
  std::vector<Type> types;
  bool guessed = false;  // its cells fit both encodings, and no setting prefers one

  std::unique_ptr<Decoder> NewDecoder(const RcTable& table, size_t column) const;
};

// The header's metadata for a new file.
Settings RecordLayout(const RcTable& table);

// Whether the file has that metadata.
bool RecordsLayout(SyncedFile& file);

// May read the file's first row group. Throws an Error if that fits the table in neither encoding.
CellLayout FindLayout(SyncedFile& file, const RcTable& table);

}  // namespace forager::formats
