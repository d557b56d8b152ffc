#pragma once

#include <memory>

#include "formats/bson/collections.h"
#include "formats/file_format.h"

namespace forager::formats::bson {

// mongodump's files.
std::unique_ptr<FileFormat> MakeDumpFormat(const FormatOptions& options);

}  // namespace forager::formats::bson
