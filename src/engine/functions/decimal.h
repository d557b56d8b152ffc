// DECIMAL arithmetic as Hive does it: exact, then rounded half up to the result's scale.
#pragma once

#include <optional>

#include "base/bytes.h"
#include "types/type.h"

namespace forager::engine {

// `operation` is one of + - * / %.
Type DecimalResult(char operation, const Type& a, const Type& b);

// Of unscaled values. Nothing on overflow or division by zero.
std::optional<Int128> ComputeDecimal(char operation, Int128 a, int a_scale, Int128 b, int b_scale, const Type& result);

}  // namespace forager::engine
