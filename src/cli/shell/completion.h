#pragma once

#include <string_view>

#include "cli/shell/line_editor.h"
#include "engine/session.h"

namespace forager::cli {

// The ways to finish the word with which `before` ends. `after` is the rest of the statement, which may name its
// tables.
Completions Complete(engine::Session& session, std::string_view before, std::string_view after);

}  // namespace forager::cli
