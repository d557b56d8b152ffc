#pragma once

#include "catalog/catalog.h"

namespace forager::catalog {

// Reads `stored`, and keeps all changes in memory. Atomically() undoes nothing, since a dry run ends at its first
// fault.
std::unique_ptr<Catalog> WithChangesInMemory(std::unique_ptr<Catalog> stored);

}  // namespace forager::catalog
