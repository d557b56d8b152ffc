// The SerDes that MakeRowSerde() chooses from, beside those of fields.h.
#pragma once

#include <memory>
#include <string>

#include "formats/encodings/hive_text.h"
#include "formats/serdes/row_serde.h"

namespace forager::formats {

// An object with a member for each column.
std::unique_ptr<RowSerde> MakeJsonSerde(std::vector<Column> columns, TextOptions text);

// The records of `serde`, which are UTF-8, in another charset.
std::unique_ptr<RowSerde> InCharset(std::unique_ptr<RowSerde> serde, std::vector<Column> columns, std::string charset);

}  // namespace forager::formats
