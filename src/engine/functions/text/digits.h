// The decimal digits of numbers, for printf and format_number.
#pragma once

#include <string>

#include "types/big_decimal.h"

namespace forager::engine {

enum class Ties { kAwayFromZero, kToEven };

// The fewest digits that read back as `value`, which is finite. The sign is left out.
BigDecimal ShortestDigits(double value);

// Leaves at most `scale` digits after the point.
void RoundDigits(BigDecimal& number, int scale, Ties ties);

// How many stand before the point. For a number below 1, minus the count of zeros after it.
inline int CountWholeDigits(const BigDecimal& number) {
  return number.digits.empty() ? 0 : static_cast<int>(number.digits.size()) - number.scale;
}

// With zeros in front up to `least` digits, and commas between groups unless their size is 0.
void AppendWholeDigits(std::string& out, const BigDecimal& number, int least, int group_size);

// Without the point, and with zeros at the end only up to `least` digits.
void AppendFractionDigits(std::string& out, const BigDecimal& number, int least);

}  // namespace forager::engine
