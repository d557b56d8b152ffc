// The embedded catalog's tables, and their format version.
#pragma once

#include <string>

#include "catalog/sqlite.h"

namespace forager::catalog {

// Makes an empty file a catalog, and brings an older catalog up to date. Refuses a newer one, and any other file.
void PrepareSchema(Sqlite& sqlite, const std::string& path);

}  // namespace forager::catalog
