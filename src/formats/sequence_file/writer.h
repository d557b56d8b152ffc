#pragma once

#include <memory>

#include "formats/serdes/row_serde.h"

namespace forager::formats {

// `serde` outlives the writer.
std::unique_ptr<FileWriter> WriteSequenceFile(std::unique_ptr<io::OutputStream> out, const RowSerde& serde,
                                              const Settings& settings);

}  // namespace forager::formats
