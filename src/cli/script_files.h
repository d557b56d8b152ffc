// The text of scripts and job files.
#pragma once

#include <string>

#include "base/settings.h"

namespace forager::cli {

constexpr size_t kLargestScript = size_t{256} << 20;

// Each throws an Error for more than `most` or kLargestScript bytes. A local file may be a pipe.
std::string ReadLocalFile(const std::string& path, size_t most);
std::string ReadStandardInput();
std::string ReadScript(const std::string& path, const Settings& settings);

// A script or an added file is on local disk, whatever fs.defaultFS is, unless its path starts with a scheme.
bool HasScheme(std::string_view path);
std::string LocateFile(const std::string& path, const Settings& settings);
bool FileExists(const std::string& path, const Settings& settings);

}  // namespace forager::cli
