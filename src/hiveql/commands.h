// Commands are the statements that are not SQL, such as SET and ADD JAR. They are not cut into tokens: in
// `SET x=/data/*` or `SET x=it's` nothing opens a comment or a string.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "hiveql/ast.h"

namespace forager::hiveql {

struct Command {
  enum class Kind { kSet, kIgnored, kExit, kUnsupported };

  Kind kind;
  std::string_view name;
  std::string argument;  // without comments, and with \; turned into ;
  size_t size = 0;       // of its text, up to the semicolon or the end
  bool runs_on = false;  // a later line of the argument looks like the start of a statement
};

// The command that `text` starts with, if any.
std::optional<Command> FindCommand(std::string_view text);

Set ParseSet(std::string_view argument, Position position);

}  // namespace forager::hiveql
