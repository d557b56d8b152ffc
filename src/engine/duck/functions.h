#pragma once

namespace duckdb {
class DatabaseInstance;
}

namespace forager::engine::duck {

// Adds the functions of duck/handles.h.
void RegisterFunctions(duckdb::DatabaseInstance& database);

}  // namespace forager::engine::duck
