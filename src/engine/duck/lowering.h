#pragma once

#include <duckdb/common/unique_ptr.hpp>

#include "engine/duck/handles.h"

namespace duckdb {
class SQLStatement;
}

namespace forager::engine::duck {

// The parse tree of the handles' query: COPY (SELECT ...) into its consumer. It adds the handles that it points to.
duckdb::unique_ptr<duckdb::SQLStatement> Lower(Handles& handles);

}  // namespace forager::engine::duck
