#pragma once

#include <memory>

#include "io/detailed_file_system.h"

namespace forager::io {

std::shared_ptr<DetailedFileSystem> LocalFileSystem();

// Hadoop keeps the checksums of a local file NAME in .NAME.crc, and never shows that.
bool IsChecksumFile(std::string_view path);

struct Account {
  std::string name;
  std::string home;
};

// That of this process. If it has none, the Error tells the user to set `variable` instead.
Account ThisAccount(std::string_view variable);

}  // namespace forager::io
