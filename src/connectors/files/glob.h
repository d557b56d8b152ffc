#pragma once

#include <string>
#include <vector>

#include "io/file_system.h"

namespace forager::connectors::files {

// What matches a full location with Hadoop's wildcards: * ? [a-z] {a,b}. Wildcards pass over hidden names unless
// `with_hidden`, and a name that exists as it is written stands for itself.
std::vector<io::FileStatus> Glob(io::FileSystem& files, const std::string& pattern, bool with_hidden = false);

}  // namespace forager::connectors::files
