#pragma once

#include "engine/functions/function.h"

namespace forager::engine {

// Whether a DATE, a TIMESTAMP or an interval is among the arguments.
bool InvolvesTime(const Call& call);

// Such a call of +, -, negative or positive. Throws an Error for types that do not go together.
Scalar TimeArithmetic(Call& call);

// Throws an Error if what is bound for that column is an interval, or holds one.
void RefuseStoredInterval(const Type& type, std::string_view column);

}  // namespace forager::engine
