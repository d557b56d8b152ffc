#pragma once

#include "engine/plan/scalar.h"

namespace forager::engine {

// Apply(), for a kernel that draws lots or stops the statement: it runs once for each row that reaches it, even if its
// arguments are constant.
inline Scalar ApplyToEachRow(std::string name, Type type, std::vector<Scalar> arguments, Kernel kernel) {
  return {.kind = Scalar::Kind::kKernel,
          .type = std::move(type),
          .name = std::move(name),
          .arguments = std::move(arguments),
          .kernel = std::make_shared<Kernel>(std::move(kernel)),
          .reports = true};
}

}  // namespace forager::engine
