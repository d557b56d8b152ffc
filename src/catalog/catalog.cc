#include "catalog/catalog.h"

#include "base/error.h"

namespace forager::catalog {

std::vector<std::string> Catalog::OnlyViews(const std::string& database, std::vector<std::string> names) {
  std::erase_if(names, [&](const std::string& name) { return !FindTable(database, name).value_or(Table()).view; });
  return names;
}

void Catalog::ReplacePartitions(const Table& table, std::span<const Partition> partitions) {
  const auto replace = [&] {
    RemovePartitions(table, partitions);
    AddPartitions(table, partitions);
  };
  table.temporary ? replace() : Atomically(replace);
}

void Catalog::RequireDatabase(const std::string& name) {
  if (!FindDatabase(name)) Fail("database {} does not exist", name);
}

void Catalog::RequireRemovable(const std::string& database) {
  if (database == kDefaultDatabase) Fail("the database {} cannot be dropped", database);
  RequireDatabase(database);
  if (!ListTables(database).empty()) Fail("database {} still has tables; drop them first, or add CASCADE", database);
}

}  // namespace forager::catalog
