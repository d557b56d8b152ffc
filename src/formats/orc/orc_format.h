// STORED AS ORC, on Apache ORC's C++ library.
#pragma once

#include <memory>

#include "formats/file_format.h"

namespace forager::formats {

std::unique_ptr<FileFormat> MakeOrcFormat(const FormatOptions& options);

}  // namespace forager::formats
