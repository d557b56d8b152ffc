#pragma once

#include <memory>
#include <span>

#include "formats/file_format.h"
#include "formats/orc/events.h"

namespace forager::formats {

// The stripes that start from `begin` up to `end`.
struct OrcRange {
  uint64_t begin = 0;
  uint64_t end = 0;
  bool events = false;      // whether the file must hold events, or must not
  EventIds* ids = nullptr;  // if set, gets those of each batch
};

// `files`, `columns` and `request` outlive the reader.
std::unique_ptr<BatchReader> ReadOrc(io::FileSystem& files, const io::FileStatus& file, std::span<const Column> columns,
                                     const Settings& settings, const ReadRequest& request, OrcRange range);

}  // namespace forager::formats
