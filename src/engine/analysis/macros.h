#pragma once

#include "engine/functions/function.h"
#include "hiveql/query.h"

namespace forager::engine {

// Writes out the calls of macros in one statement.
class Macros {
 public:
  explicit Macros(const hiveql::Macros& definitions) : definitions_(definitions) {}

  bool Has(const std::string& name) const { return definitions_.contains(name); }
  Scalar Expand(Call call);

 private:
  const hiveql::Macros& definitions_;
  int depth_ = 0;
  int calls_ = 0;
};

}  // namespace forager::engine
