#pragma once

#include <memory>
#include <span>

#include "formats/file_format.h"

namespace forager::formats {

// `columns` outlive the writer. Throws an Error for a setting that it cannot follow.
std::unique_ptr<FileWriter> WriteOrc(std::unique_ptr<io::OutputStream> out, std::span<const Column> columns,
                                     const Settings& settings, uint64_t memory);

}  // namespace forager::formats
