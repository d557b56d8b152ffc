#include "connectors/files/transactional/tables.h"

#include "base/error.h"
#include "base/text.h"
#include "connectors/files/transactional/committed.h"

namespace forager::connectors::files::transactional {
namespace {

// Hive takes these names in lower or in upper case.
bool Says(const Table& table, std::string_view property, std::string_view value) {
  return EqualsIgnoreCase(Trim(table.properties.Get(property, table.properties.Get(ToUpper(property)))), value);
}

}  // namespace

bool IsTransactional(const Table& table) { return Says(table, "transactional", "true"); }

bool IsInsertOnly(const Table& table) { return Says(table, "transactional_properties", "insert_only"); }

void RefuseChange(const Table& table, std::string_view change) {
  if (!IsTransactional(table)) return;
  Fail("table {} is transactional (ACID), which forager only reads; leave {} to Hive, or use a plain table",
       table.DisplayName(), change);
}

void CheckNewTable(const Table& table) {
  if (!IsTransactional(table)) return;
  if (table.OwnsData()) RefuseChange(table, "CREATE TABLE");
  Committed::Of(table);
}

}  // namespace forager::connectors::files::transactional
