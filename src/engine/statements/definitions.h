// The statements that make, change, remove and show databases and tables.
#pragma once

#include "engine/environment.h"

namespace forager::engine {

// Checks a new table's columns, gives it its location, and has its connector complete it.
void PrepareDefinition(const Environment& environment, Table& table);

// The table that the statement names and describes, or nothing if IF NOT EXISTS finds it there.
std::optional<Table> NewTable(const Environment& environment, const hiveql::CreateTable& create);

// Adds a table whose storage has been made to the catalog. If that fails, an HBase table made for it goes again.
void Register(const Environment& environment, const Table& table);

// For a statement with no AS SELECT.
void CreateEmpty(const Environment& environment, Table table);

void Run(const Environment& environment, const hiveql::DropTable& drop);
void Run(const Environment& environment, const hiveql::AddColumns& add);
void Run(const Environment& environment, const hiveql::ChangeColumn& change);
void Run(const Environment& environment, const hiveql::SetProperties& set);
void Run(const Environment& environment, const hiveql::DescribeTable& describe);
void Run(const Environment& environment, const hiveql::ShowTables& show);

void Run(const Environment& environment, const hiveql::CreateDatabase& create);
void Run(const Environment& environment, const hiveql::DropDatabase& drop);
void Run(const Environment& environment, const hiveql::ShowDatabases& show);

}  // namespace forager::engine
