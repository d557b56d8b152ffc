// STORED AS RCFILE, with cells in Hive's text encoding or in its binary one.
#pragma once

#include <memory>

#include "formats/file_format.h"

namespace forager::formats {

std::unique_ptr<FileFormat> MakeRcFormat(const FormatOptions& options);

}  // namespace forager::formats
