#include "catalog/catalog.h"

#include "base/error.h"

namespace forager::catalog {

void Catalog::RequireDatabase(const std::string& name) {
  if (!FindDatabase(name)) Fail("database {} does not exist", name);
}

void Catalog::RequireRemovable(const std::string& database) {
  if (database == kDefaultDatabase) Fail("the database {} cannot be dropped", database);
  RequireDatabase(database);
  if (!ListTables(database).empty()) Fail("database {} still has tables; drop them first, or add CASCADE", database);
}

}  // namespace forager::catalog
