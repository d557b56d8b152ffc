#pragma once

#include <string_view>

#include "engine/plan/scalar.h"

namespace forager::engine {

// A number as the lexer gives it, in lower case and with any suffix, as a literal of the type that Hive gives it.
Scalar NumberLiteral(std::string_view text);

}  // namespace forager::engine
