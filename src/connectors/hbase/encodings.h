// Which encoding each part of a mapped row has.
#pragma once

#include <memory>

#include "connectors/hbase/mapping.h"
#include "formats/encodings/hbase_bytes.h"
#include "formats/encodings/hive_text.h"

namespace forager::connectors {

inline formats::TextOptions TextOptionsOf(const Mapping& mapping) {
  formats::TextOptions options = formats::TextOptions::From(mapping.properties);
  options.in_hbase = true;
  return options;
}

// A key, a value or a qualifier.
struct CellForm {
  // Of a key or a single cell, or of the values of a map of cells.
  static CellForm OfValues(const MappedColumn& column) {
    if (column.kind != MappedColumn::Kind::kMap) return {column.type, column.binary, formats::kColumnLevel};
    return {column.type.children[1], column.binary, formats::kFamilyValueLevel};
  }

  static CellForm OfQualifiers(const MappedColumn& map) {
    return {map.type.children[0], map.binary_qualifiers, formats::kFamilyValueLevel};
  }

  std::unique_ptr<formats::Decoder> MakeDecoder(const formats::TextOptions& text) const {
    return binary ? formats::MakeBytesDecoder(type) : formats::MakeTextDecoder(type, text, level);
  }

  std::unique_ptr<formats::Encoder> MakeEncoder(const formats::TextOptions& text) const {
    return binary ? formats::MakeBytesEncoder(type) : formats::MakeTextEncoder(type, text, level);
  }

  // Whether the stored bytes are the value itself.
  bool IsVerbatim(const formats::TextOptions& text) const {
    return binary ? type.kind == TypeKind::kBinary : type.kind == TypeKind::kString && !text.escape;
  }

  const Type& type;
  bool binary;
  size_t level;
};

}  // namespace forager::connectors
