#pragma once

#include <memory>
#include <string_view>

#include "io/detailed_file_system.h"

namespace forager::io {

// The file system that holds `location`. Nothing is sent until it is used.
std::shared_ptr<DetailedFileSystem> OpenWebHdfs(std::string_view location, const Settings& settings);

}  // namespace forager::io
