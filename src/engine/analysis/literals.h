#pragma once

#include <string_view>

#include "engine/plan/plan.h"

namespace forager::engine {

// A number as the lexer gives it, in lower case and with any suffix, as a literal of the type that Hive gives it.
Scalar NumberLiteral(std::string_view text);

// Gives the constant DECIMAL columns of a result the types of their own digits, if Hive would print that result without
// running a job. Then it shows no zeros at their ends: SELECT 10 / 4.0 prints 2.5.
void ShortenConstantDecimals(Relation& printed);

}  // namespace forager::engine
