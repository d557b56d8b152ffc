#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace forager {

// A number that keeps the digits and the scale it came with, as Java's BigDecimal does. It has at most a thousand
// digits on each side of the point: longer ones do not parse.
struct BigDecimal {
  // "-1.50", "1E+3"
  static std::optional<BigDecimal> Parse(std::string_view text);

  // From the unscaled value in two's complement, big-endian, which is not empty.
  static std::optional<BigDecimal> FromBytes(std::string_view unscaled, int scale);

  // In as few bytes as it needs.
  std::string UnscaledBytes() const;

  // With no exponent.
  std::string Text() const;

  // With no zeros at the end of its digits, so that equal numbers are equal.
  BigDecimal Stripped() const;

  bool operator==(const BigDecimal&) const = default;

  bool negative = false;
  std::string digits;  // with no zero in front, and so none for 0
  int scale = 0;
};

}  // namespace forager
