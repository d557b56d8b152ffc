#pragma once

#include <memory>

#include "formats/serdes/row_serde.h"

namespace forager::formats {

// `files`, `serde` and `request` outlive the reader.
std::unique_ptr<FileReader> ReadSequenceFile(io::FileSystem& files, const io::FileStatus& file, const RowSerde& serde,
                                             const ReadRequest& request);

}  // namespace forager::formats
