// FLOAT and DOUBLE as Hive's JVMs (up to 18) print them. Most get the shortest digits that read back the same. The
// exceptions come from how Java follows Steele and White's algorithm, so that is run wherever the two may differ.
#include <algorithm>
#include <array>
#include <bit>
#include <charconv>
#include <cmath>
#include <limits>

#include "types/scalars.h"

namespace forager {
namespace {

template <typename T>
constexpr int kBits = std::numeric_limits<T>::digits;

// digits * 10^exponent
struct Decimal {
  uint64_t digits = 0;
  int exponent = 0;
};

// In units of which `unit` make the next digit: what is left to print, and how far the digits may stray from it.
template <typename Integer>
struct Fraction {
  Integer rest;
  Integer unit;
  Integer margin;
};

// Takes digits until the rest is within the margin. `exponent` is that of the first digit, or one too high.
// In 64 bits the sums overflow as Java's do.
template <typename Integer>
Decimal Generate(Fraction<Integer> fraction, int exponent) {
  auto& [rest, unit, margin] = fraction;
  const Integer ten_units = unit * 10;
  Decimal result = {.exponent = exponent};
  for (bool first = true;; first = false, --result.exponent) {
    result.digits = result.digits * 10 + static_cast<uint64_t>(rest / unit);
    rest = rest % unit * 10;
    margin = static_cast<Integer>(Int128{margin} * 10);
    const auto reach = static_cast<Integer>(Int128{rest} + margin);
    const bool overflowed = !first && margin <= 0;
    const bool may_stop = overflowed || rest < margin;
    const bool may_go_up = overflowed || reach > ten_units || (reach == ten_units && sizeof(Integer) > 8);
    if (result.digits == 0 && !may_go_up) --exponent;
    // Scientific notation shows two digits at least.
    if ((!may_stop && !may_go_up) || (first && (exponent < -3 || exponent >= 8))) continue;
    const auto past_half = static_cast<Integer>(Int128{rest} * 2 - ten_units);
    if (may_go_up && (!may_stop || past_half > 0 || (past_half == 0 && result.digits % 2 == 1))) ++result.digits;
    return result;
  }
}

// A positive number as Java takes it apart.
struct Binary {
  double value = 0;
  uint64_t odd = 0;  // the value is odd * 2^exponent
  int exponent = 0;
  int margin_exponent = 0;   // half the gap to the next number, and half that again on both sides of a power of two
  int decimal_exponent = 0;  // of the first digit, by a tangent that lies above the logarithm
};

template <typename T>
Binary TakeApart(T value) {
  const int top = std::ilogb(value);
  const double mantissa = std::scalbn(double{value}, -top);
  const auto bits = static_cast<uint64_t>(mantissa * 0x1p52);
  const int zeros = std::countr_zero(bits);
  return {.value = value,
          .odd = bits >> zeros,
          .exponent = top - 52 + zeros,
          .margin_exponent = std::max(top, std::numeric_limits<T>::min_exponent - 1) - kBits<T> - (zeros == 52 ? 1 : 0),
          .decimal_exponent =
              static_cast<int>(std::floor((mantissa - 1.5) * 0.289529654 + 0.176091259 + top * 0.301029995663981))};
}

// The fraction in whole numbers, if Java finds that 63 bits hold them.
std::optional<Fraction<int64_t>> NarrowFraction(const Binary& number) {
  constexpr int kMostFives = 25;
  const int tens = number.decimal_exponent;
  if (std::abs(tens) > kMostFives) return std::nullopt;
  const auto fives = [](int count) { return static_cast<uint64_t>(PowerOfTen(count) >> count); };
  const auto width = [&](int count) { return count == 0 ? 0 : static_cast<int>(std::bit_width(fives(count))); };
  const int lowest = std::min(number.margin_exponent, tens);
  const int up = std::max(-tens, 0);
  const int down = std::max(tens, 0);
  const int bits = std::max(static_cast<int>(std::bit_width(number.odd)) + number.exponent - lowest + width(up),
                            tens - lowest + 1 + width(down + 1));
  if (bits >= 64) return std::nullopt;
  return Fraction<int64_t>{static_cast<int64_t>(number.odd * fives(up) << (number.exponent - lowest)),
                           static_cast<int64_t>(fives(down) << (tens - lowest)),
                           static_cast<int64_t>(fives(up) << (number.margin_exponent - lowest))};
}

// The fraction to more places than any digit depends on.
Fraction<Int128> WideFraction(const Binary& number) {
  constexpr int kPlaces = 34;
  const auto in_units = [&](long double value) {
    std::array<char, 64> text;
    char* end = std::to_chars(text.begin(), text.end(), value, std::chars_format::scientific, kPlaces + 2).ptr;
    return *ParseDecimal({text.data(), end}, kPlaces + 2, kPlaces - number.decimal_exponent);
  };
  return {in_units(number.value), PowerOfTen(kPlaces), in_units(std::scalbn(1.0L, number.margin_exponent))};
}

template <typename T>
Decimal Shortest(T value) {
  std::array<char, 32> text;
  const char* end = std::to_chars(text.begin(), text.end(), value, std::chars_format::scientific).ptr;
  Decimal result = {.exponent = 1};
  const char* at = text.data();
  for (; *at != 'e'; ++at) {
    if (*at != '.') result = {result.digits * 10 + (*at - '0'), result.exponent - 1};
  }
  result.exponent += static_cast<int>(*ParseInteger({at + 1, end}));
  return result;
}

// The exact digits of a whole number below 2^63, less those far below its precision. That is often a digit more than
// the shortest form: 1.23456792E8.
template <typename T>
Decimal Whole(T value) {
  const int coarseness = std::ilogb(value) - kBits<T> - 1;
  const int dropped = static_cast<int>(std::max(coarseness, 0) * std::log10(2.0));
  const auto unit = static_cast<uint64_t>(PowerOfTen(dropped));
  return {(static_cast<uint64_t>(value) + unit / 2) / unit, dropped};
}

template <typename T>
Decimal JavaDigits(T value) {
  if (value < static_cast<T>(0x1p63) && value == static_cast<T>(static_cast<int64_t>(value))) return Whole(value);
  int exponent = 0;
  const bool is_power_of_two = std::frexp(value, &exponent) == 0.5;
  // Here a short decimal can lie just halfway between two numbers, and Java's arithmetic can overflow.
  const bool is_large = exponent > 63 && exponent <= 128;
  if (!is_power_of_two && !is_large && std::isnormal(value)) return Shortest(value);
  const Binary number = TakeApart(value);
  const std::optional<Fraction<int64_t>> narrow = NarrowFraction(number);
  return narrow ? Generate(*narrow, number.decimal_exponent) : Generate(WideFraction(number), number.decimal_exponent);
}

// Plainly from 0.001 to below 10 million, and otherwise as d.dddE<exponent>.
void AppendDigits(std::string& out, const Decimal& number) {
  std::array<char, 24> text;
  std::string_view digits(text.data(), std::to_chars(text.begin(), text.end(), number.digits).ptr);
  const int exponent = number.exponent + static_cast<int>(digits.size()) - 1;
  digits = digits.substr(0, digits.find_last_not_of('0') + 1);
  if (exponent >= -3 && exponent < 0) {
    out.append("0.00", 1 - exponent).append(digits);
    return;
  }
  const bool plain = exponent >= 0 && exponent < 7;
  const size_t whole = plain ? exponent + 1 : 1;
  out.append(digits.substr(0, whole)).append(whole - std::min(whole, digits.size()), '0').push_back('.');
  out.append(digits.size() > whole ? digits.substr(whole) : "0");
  if (plain) return;
  out.push_back('E');
  AppendInteger(out, exponent);
}

template <typename T>
void AppendFloating(std::string& out, T value) {
  if (std::signbit(value) && !std::isnan(value)) out.push_back('-');
  if (std::isfinite(value) && value != 0) return AppendDigits(out, JavaDigits(std::abs(value)));
  out.append(value == 0 ? "0.0" : std::isnan(value) ? "NaN" : "Infinity");
}

}  // namespace

void AppendDouble(std::string& out, double value) { AppendFloating(out, value); }
void AppendFloat(std::string& out, float value) { AppendFloating(out, value); }

}  // namespace forager
