#pragma once

#include "catalog/catalog.h"

namespace forager::catalog {

// Keeps temporary tables in memory, where they hide stored ones of the same name, and passes all else on.
std::unique_ptr<Catalog> WithTemporaryTables(std::unique_ptr<Catalog> stored);

}  // namespace forager::catalog
