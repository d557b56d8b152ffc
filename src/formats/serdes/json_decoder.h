#pragma once

#include <memory>
#include <span>
#include <vector>

#include "formats/encodings/hive_text.h"
#include "formats/serdes/row_serde.h"

namespace forager::formats {

// Reads the `wanted` ones of a table's `columns`. Members match columns and fields by name, in any letter case; others
// are ignored, and missing ones are NULL. A scalar converts as its text would, and a STRING takes any JSON as it is.
std::unique_ptr<RowDecoder> MakeJsonDecoder(const std::vector<Column>& columns, std::span<const size_t> wanted,
                                            const TextOptions& text);

}  // namespace forager::formats
