#pragma once

#include <set>

#include "hiveql/ast.h"

namespace forager::engine {

// Hears a script's statements before the first is run, and refuses those whose text alone shows that they cannot be.
class Foresight {
 public:
  // `macros` are those that statements have defined by running.
  explicit Foresight(const hiveql::Macros& macros) : defined_(macros) {}

  // Throws a ScriptError.
  void Check(const hiveql::Statement& statement);

 private:
  void CheckCall(const hiveql::Expression& call) const;

  const hiveql::Macros& defined_;
  std::set<std::string> foreseen_;  // macros
};

}  // namespace forager::engine
