// The embedded catalog's tables, and their format version.
#pragma once

#include <string>

#include "catalog/sqlite.h"

namespace forager::catalog {

constexpr size_t kVersion = 2;

// 0 for an empty file. Refuses a newer catalog, and any other file.
size_t ReadVersion(Sqlite& sqlite, const std::string& path);

// Makes an empty file a catalog, and brings an older catalog up to date.
void PrepareSchema(Sqlite& sqlite, const std::string& path);

}  // namespace forager::catalog
