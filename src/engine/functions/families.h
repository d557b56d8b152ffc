// All the functions, by family. Each family has a file of its own, which ends in its table.
#pragma once

#include "engine/functions/function.h"

namespace forager::engine {

struct Family {
  std::string_view title;  // under which the manual lists it; several may share one
  std::span<const Function> functions;
};

std::span<const Family> Families();

// Throws an Error, with the nearest name, if there is none.
const Function& FindFunction(const std::string& name);

}  // namespace forager::engine
