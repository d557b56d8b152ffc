#include "engine/functions/decimal.h"

#include <algorithm>

#include "types/scalars.h"

namespace forager::engine {
namespace {

using UInt128 = unsigned __int128;

// Past 38 digits Hive gives up fraction digits, but keeps at least this many.
constexpr int kLeastScale = 6;

// A magnitude of 256 bits, which holds the product of any two decimals.
struct Wide {
  UInt128 high = 0;
  UInt128 low = 0;

  auto operator<=>(const Wide&) const = default;
  Wide operator+(const Wide& other) const {
    return {high + other.high + (low + other.low < low ? 1 : 0), low + other.low};
  }
  Wide operator-(const Wide& other) const { return {high - other.high - (low < other.low ? 1 : 0), low - other.low}; }
};

UInt128 Magnitude(Int128 value) { return value < 0 ? -value : value; }

Wide Multiply(UInt128 a, UInt128 b) {
  const auto low_half = [](UInt128 value) { return value & UINT64_MAX; };
  const auto shifted = [](UInt128 value) { return Wide{value >> 64, value << 64}; };
  return Wide{(a >> 64) * (b >> 64), low_half(a) * low_half(b)} + shifted((a >> 64) * low_half(b)) +
         shifted(low_half(a) * (b >> 64));
}

// Long division in digits of 64 bits, of which the divisor has one.
std::pair<Wide, Wide> DivideByNarrow(const Wide& dividend, UInt128 divisor) {
  const UInt128 middle = (dividend.high % divisor) << 64 | dividend.low >> 64;
  const UInt128 last = (middle % divisor) << 64 | (dividend.low & UINT64_MAX);
  return {{dividend.high / divisor, (middle / divisor) << 64 | last / divisor}, {0, last % divisor}};
}

// The quotient and the remainder.
std::pair<Wide, Wide> Divide(const Wide& dividend, const Wide& divisor) {
  if (dividend.high == 0 && divisor.high == 0)
    return {{0, dividend.low / divisor.low}, {0, dividend.low % divisor.low}};
  if (divisor.high == 0 && divisor.low <= UINT64_MAX) return DivideByNarrow(dividend, divisor.low);
  Wide quotient;
  Wide rest;
  for (int bit = 255; bit >= 0; --bit) {
    rest = rest + rest + Wide{0, (bit >= 128 ? dividend.high >> (bit - 128) : dividend.low >> bit) & 1};
    const bool fits = rest >= divisor;
    if (fits) rest = rest - divisor;
    quotient = quotient + quotient + Wide{0, fits ? 1U : 0U};
  }
  return {quotient, rest};
}

// magnitude * 10^exponent, or nothing from 2^255 on.
std::optional<Wide> Scaled(Wide magnitude, int exponent) {
  for (; exponent > 0; exponent -= kMaxDecimalPrecision) {
    const UInt128 factor = PowerOfTen(std::min(exponent, kMaxDecimalPrecision));
    const Wide upper = Multiply(magnitude.high, factor);
    if (upper.high != 0 || upper.low >> 127 != 0) return std::nullopt;
    magnitude = Multiply(magnitude.low, factor) + Wide{upper.low, 0};
    if (magnitude.high >> 127 != 0) return std::nullopt;
  }
  return magnitude;
}

// dividend / divisor * 10^exponent, rounded half up. A dividend too large to scale overflows any result.
std::optional<Int128> Quotient(bool negative, Wide dividend, Wide divisor, int exponent, int precision) {
  const std::optional<Wide> top = Scaled(dividend, exponent);
  const std::optional<Wide> bottom = Scaled(divisor, -exponent);
  if (!top || divisor == Wide()) return std::nullopt;
  if (!bottom) return 0;
  auto [quotient, rest] = Divide(*top, *bottom);
  if (rest >= *bottom - rest) quotient = quotient + Wide{0, 1};
  if (quotient >= Wide{0, static_cast<UInt128>(PowerOfTen(precision))}) return std::nullopt;
  return negative ? -static_cast<Int128>(quotient.low) : static_cast<Int128>(quotient.low);
}

// The common case, in which 64 bits hold each operand and the result needs no rounding.
std::optional<Int128> ComputeNarrow(char operation, Int128 a, int a_scale, Int128 b, int b_scale, const Type& result) {
  constexpr int kMostShift = 18;
  if (a != static_cast<int64_t>(a) || b != static_cast<int64_t>(b)) return std::nullopt;
  if (operation == '*') return result.scale == a_scale + b_scale ? std::optional(a * b) : std::nullopt;
  if ((operation != '+' && operation != '-') || result.scale != std::max(a_scale, b_scale) ||
      std::abs(a_scale - b_scale) > kMostShift) {
    return std::nullopt;
  }
  return a * PowerOfTen(result.scale - a_scale) + (operation == '+' ? b : -b) * PowerOfTen(result.scale - b_scale);
}

// Whether dropping `rest`, a part of `unit`, moves the magnitude `kept` up by one.
bool RoundsAway(UInt128 kept, UInt128 rest, UInt128 unit, bool negative, Rounding rounding) {
  switch (rounding) {
    case Rounding::kHalfUp:
      return rest >= unit - rest;
    case Rounding::kHalfEven:
      return rest > unit - rest || (rest == unit - rest && kept % 2 == 1);
    case Rounding::kDown:
      return false;
    default:
      return rest != 0 && negative == (rounding == Rounding::kFloor);
  }
}

}  // namespace

Type DecimalResult(char operation, const Type& a, const Type& b) {
  const int a_digits = a.precision - a.scale;
  const int b_digits = b.precision - b.scale;
  int scale = std::max(a.scale, b.scale);
  if (operation == kModulus)
    return Type::Decimal(std::min(std::max(a_digits, b_digits) + scale, kMaxDecimalPrecision), scale);
  int digits = operation == '%' ? std::min(a_digits, b_digits) : std::max(a_digits, b_digits) + 1;
  if (operation == '*') {
    scale = a.scale + b.scale;
    digits = a_digits + b_digits + 1;
  } else if (operation == '/') {
    scale = std::max(kLeastScale, a.scale + b.precision + 1);
    digits = a_digits + b.scale;
  }
  if (digits + scale <= kMaxDecimalPrecision) return Type::Decimal(std::max(digits + scale, 1), scale);
  return Type::Decimal(kMaxDecimalPrecision, std::max(kMaxDecimalPrecision - digits, std::min(scale, kLeastScale)));
}

std::optional<Int128> ComputeDecimal(char operation, Int128 a, int a_scale, Int128 b, int b_scale, const Type& result) {
  if (const std::optional<Int128> value = ComputeNarrow(operation, a, a_scale, b, b_scale, result))
    return Magnitude(*value) < static_cast<UInt128>(PowerOfTen(result.precision)) ? value : std::nullopt;
  const auto rounded = [&](bool negative, Wide magnitude, int scale) {
    return Quotient(negative, magnitude, {0, 1}, result.scale - scale, result.precision);
  };
  if (operation == '-') b = -b;
  const bool signs_differ = (a < 0) != (b < 0);
  if (operation == '*') return rounded(signs_differ, Multiply(Magnitude(a), Magnitude(b)), a_scale + b_scale);
  if (operation == '/') {
    return Quotient(signs_differ, {0, Magnitude(a)}, {0, Magnitude(b)}, result.scale - a_scale + b_scale,
                    result.precision);
  }
  const int scale = std::max(a_scale, b_scale);
  const Wide x = Multiply(Magnitude(a), PowerOfTen(scale - a_scale));
  const Wide y = Multiply(Magnitude(b), PowerOfTen(scale - b_scale));
  if (operation == '%' || operation == kModulus) {
    if (b == 0) return std::nullopt;
    const Wide rest = Divide(x, y).second;
    const bool turns = operation == kModulus && signs_differ && rest != Wide();
    return turns ? rounded(b < 0, y - rest, scale) : rounded(a < 0, rest, scale);
  }
  if (!signs_differ) return rounded(a < 0, x + y, scale);
  return x >= y ? rounded(a < 0, x - y, scale) : rounded(b < 0, y - x, scale);
}

Int128 DropDigits(Int128 value, int count, Rounding rounding) {
  // Any unit above twice the greatest value gives the same result.
  const UInt128 unit = count > kMaxDecimalPrecision ? ~UInt128{0} : static_cast<UInt128>(PowerOfTen(count));
  UInt128 kept = Magnitude(value) / unit;
  if (RoundsAway(kept, Magnitude(value) - kept * unit, unit, value < 0, rounding)) ++kept;
  return value < 0 ? -static_cast<Int128>(kept) : static_cast<Int128>(kept);
}

Int128 ShareOf(uint32_t whole, Int128 value, Int128 start, Int128 end) {
  const auto distance = [start](Int128 to) {
    return static_cast<UInt128>(std::max(start, to)) - static_cast<UInt128>(std::min(start, to));
  };
  return static_cast<Int128>(Divide(Multiply(whole, distance(value)), {0, distance(end)}).first.low);
}

}  // namespace forager::engine
