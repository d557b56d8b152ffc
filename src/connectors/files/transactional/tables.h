// What forager does and does not do with Hive's transactional (ACID) tables.
#pragma once

#include <string_view>

#include "types/table.h"

namespace forager::connectors::files::transactional {

bool IsTransactional(const Table& table);

// Such a table has files of plain rows in any format, and no deletes.
bool IsInsertOnly(const Table& table);

// Throws an Error if the table is transactional. `change` is what was asked: "TRUNCATE".
void RefuseChange(const Table& table, std::string_view change);

// Throws an Error for a new transactional table, unless it only names files that are there and says which of their
// writes were committed.
void CheckNewTable(const Table& table);

}  // namespace forager::connectors::files::transactional
