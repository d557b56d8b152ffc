// The statements that run a query. With `explain` they print its plan instead.
#pragma once

#include "engine/environment.h"

namespace forager::engine {

void Run(const Environment& environment, const hiveql::Query& query, bool explain);
void Run(const Environment& environment, const hiveql::Insert& insert, bool explain);
void Run(const Environment& environment, const hiveql::InsertDirectory& insert, bool explain);
void Run(const Environment& environment, const hiveql::MultiInsert& inserts, bool explain);

// Analyses a query, and reads no rows.
std::vector<Column> ResultColumns(const Environment& environment, const hiveql::Query& query);

// Gives a new table the query's columns and rows, and adds it to the catalog.
void CreateAsSelect(const Environment& environment, Table table, const hiveql::Query& query, bool explain);

}  // namespace forager::engine
