#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "base/settings.h"
#include "hiveql/ast.h"

namespace forager::hiveql {

// The prefix of the settings that hold --hivevar's variables.
constexpr std::string_view kVariablePrefix = "hivevar:";

// HiveQL statements with semicolons between them. As in Hive, the text is first cut into statements, and each has its
// ${variables} replaced when its turn comes. Positions are always those of the text as written.
class Script {
 public:
  // `name` is the file's, or empty.
  Script(std::string name, std::string_view text);

  // The next statement, or nothing at the end. Throws a ScriptError.
  std::optional<Statement> Next(const Settings& settings);

  // Parses all that is left without moving on, and applies each SET to `settings`. Throws the first ScriptError.
  // Returns a warning for each variable in a string that has no value, and so stays as written.
  std::vector<std::string> Check(Settings& settings, const std::function<void(const Statement&)>& foresee = {}) const;

  const std::string& Name() const { return name_; }
  size_t LineOf(Position position) const;
  // "load.hql, line 3"
  std::string Where(Position position) const;
  // The place and the message, then the text of the line with a caret under the place.
  std::string Explain(const ScriptError& error) const;

 private:
  std::optional<Statement> ParseFrom(size_t& offset, const Settings& settings,
                                     std::vector<std::string>& warnings) const;

  std::string name_;
  std::string text_;
  std::vector<size_t> line_starts_;
  size_t offset_ = 0;
};

}  // namespace forager::hiveql
