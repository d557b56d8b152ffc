// The parts of the lines format.
#pragma once

#include <memory>

#include "formats/file_format.h"
#include "formats/serdes/row_serde.h"
#include "io/codec.h"

namespace forager::formats {

struct LinesLayout {
  std::unique_ptr<RowSerde> serde;
  // The lines at each end of every file that are no rows. As in Hive, blank ones count.
  size_t header_lines = 0;
  size_t footer_lines = 0;
};

// `layout` outlives both.
std::unique_ptr<FileReader> ReadLines(const LinesLayout& layout, io::FileSystem& files, const io::FileStatus& file,
                                      const ReadRequest& request);
std::unique_ptr<FileWriter> WriteLines(const LinesLayout& layout, io::Codec codec,
                                       std::unique_ptr<io::OutputStream> out);

}  // namespace forager::formats
