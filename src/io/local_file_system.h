#pragma once

#include <memory>

#include "io/file_system.h"

namespace forager::io {

std::shared_ptr<FileSystem> LocalFileSystem();

}  // namespace forager::io
