// DECIMAL arithmetic as Hive does it: exact, then rounded half up to the result's scale.
#pragma once

#include <optional>

#include "base/bytes.h"
#include "types/type.h"

namespace forager::engine {

// 1e22 is the last power of ten that a double holds exactly.
constexpr int kMostExactPowerOfTen = 22;

// The operation of pmod: a remainder with the divisor's sign.
constexpr char kModulus = 'm';

// `operation` is one of + - * / %, or kModulus.
Type DecimalResult(char operation, const Type& a, const Type& b);

// Of unscaled values. Nothing on overflow or division by zero.
std::optional<Int128> ComputeDecimal(char operation, Int128 a, int a_scale, Int128 b, int b_scale, const Type& result);

// Half up and down mean away from zero and towards it.
enum class Rounding { kHalfUp, kHalfEven, kDown, kFloor, kCeiling };

// `value` without its last `count` digits.
Int128 DropDigits(Int128 value, int count, Rounding rounding);

// whole * (value - start) / (end - start), rounded down. `value` lies between the two others, which differ.
Int128 ShareOf(uint32_t whole, Int128 value, Int128 start, Int128 end);

}  // namespace forager::engine
