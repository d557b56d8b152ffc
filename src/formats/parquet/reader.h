#pragma once

#include <memory>
#include <span>

#include "formats/file_format.h"

namespace forager::formats {

// Reads the row groups that start from `begin` up to `end`. `files`, `columns` and `request` outlive the reader.
std::unique_ptr<BatchReader> ReadParquet(io::FileSystem& files, const io::FileStatus& file,
                                         std::span<const Column> columns, const Settings& settings,
                                         const ReadRequest& request, uint64_t begin, uint64_t end);

}  // namespace forager::formats
