#pragma once

#include <memory>

#include "io/file_system.h"

namespace forager::io {

std::shared_ptr<FileSystem> LocalFileSystem();

struct Account {
  std::string name;
  std::string home;
};

// That of this process. If it has none, the Error tells the user to set `variable` instead.
Account ThisAccount(std::string_view variable);

}  // namespace forager::io
