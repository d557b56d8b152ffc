// LazySimpleSerDe, MultiDelimitSerDe and OpenCSVSerde: fields of Hive's text side by side, as a dialect joins them.
#pragma once

#include <memory>
#include <span>
#include <vector>

#include "formats/encodings/hive_text.h"
#include "formats/serdes/dialect.h"
#include "formats/serdes/row_serde.h"

namespace forager::formats {

struct FieldsLayout {
  std::vector<Column> columns;
  TextOptions text;
  Dialect dialect;
  Framing framing;
};

std::unique_ptr<RowSerde> MakeFieldsSerde(FieldsLayout layout);

// `layout` outlives both.
std::unique_ptr<RowDecoder> MakeFieldsDecoder(const FieldsLayout& layout, std::span<const size_t> columns,
                                              FirstRecords first);
std::unique_ptr<RowEncoder> MakeFieldsEncoder(const FieldsLayout& layout);

}  // namespace forager::formats
