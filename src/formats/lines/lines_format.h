// STORED AS TEXTFILE: a record of a row SerDe on each line, in a file that its extension may mark as compressed.
#pragma once

#include <memory>

#include "formats/file_format.h"

namespace forager::formats {

// Throws an Error for a SerDe or a property that it cannot follow.
std::unique_ptr<FileFormat> MakeLinesFormat(const FormatOptions& options);

}  // namespace forager::formats
