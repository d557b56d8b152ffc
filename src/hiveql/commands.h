// Commands are the statements that are not SQL, such as SET and ADD JAR. They are not cut into tokens: in
// `SET x=/data/*` or `SET x=it's` nothing opens a comment or a string.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace forager::hiveql {

struct Command {
  enum class Kind { kSet, kReset, kSource, kDfs, kProgram, kAdd, kList, kDelete, kIgnored, kExit };

  Kind kind;
  std::string name;           // as messages show it: "SET", "ADD FILE"
  std::string_view resource;  // of ADD, LIST and DELETE: "FILE", "JAR" or "ARCHIVE"
  std::string argument;       // trimmed, without comments, and with \; turned into ;
  size_t size = 0;            // of its text, up to the semicolon or the end
  bool runs_on = false;       // a later line of the argument looks like the start of a statement
};

// The command that `text` starts with, if any.
std::optional<Command> FindCommand(std::string_view text);

// The parts of an argument between blanks. Quotes keep a part together, and are dropped. Throws an Error for a quote
// that is never closed.
std::vector<std::string> SplitWords(std::string_view argument);

// SET name=value changes a setting, SET name prints it, and SET alone prints all.
struct Set {
  std::string name;
  std::optional<std::string> value;
};

// Throws an Error if `argument` is none of these.
Set ParseSet(std::string_view argument);

}  // namespace forager::hiveql
