#include "types/big_decimal.h"

#include <algorithm>
#include <cstdint>

#include "types/scalars.h"

namespace forager {
namespace {

constexpr int64_t kMostDigits = 1000;

void Negate(std::string& number) {
  bool carry = true;
  for (auto byte = number.rbegin(); byte != number.rend(); ++byte) {
    *byte = static_cast<char>(~*byte + (carry ? 1 : 0));
    carry = carry && *byte == 0;
  }
}

std::optional<BigDecimal> Checked(bool negative, std::string digits, int64_t scale) {
  digits.erase(0, digits.find_first_not_of('0'));
  if (scale > kMostDigits || std::ssize(digits) - scale > kMostDigits) return std::nullopt;
  return BigDecimal{negative && !digits.empty(), std::move(digits), static_cast<int>(scale)};
}

}  // namespace

std::optional<BigDecimal> BigDecimal::Parse(std::string_view text) {
  text = TrimBlanks(text);
  const bool negative = text.starts_with('-');
  if (negative || text.starts_with('+')) text.remove_prefix(1);
  const size_t end = std::min(text.find_first_of("eE"), text.size());
  const std::optional<int64_t> exponent = end < text.size() ? ParseInteger(text.substr(end + 1)) : 0;
  std::string digits(text.substr(0, end));
  const size_t point = std::min(digits.find('.'), digits.size());
  digits.erase(point, 1);
  if (!exponent || *exponent < INT32_MIN || *exponent > INT32_MAX || digits.empty() ||
      digits.find_first_not_of("0123456789") != std::string::npos) {
    return std::nullopt;
  }
  const int64_t scale = static_cast<int64_t>(digits.size() - point) - *exponent;
  return Checked(negative, std::move(digits), scale);
}

std::optional<BigDecimal> BigDecimal::FromBytes(std::string_view unscaled, int scale) {
  if (std::ssize(unscaled) > kMostDigits) return std::nullopt;
  std::string number(unscaled);
  const bool negative = static_cast<int8_t>(number.front()) < 0;
  if (negative) Negate(number);
  std::string digits;
  while (number.find_first_not_of('\0') != std::string::npos) {
    int remainder = 0;
    for (char& byte : number) {
      remainder = remainder << 8 | static_cast<uint8_t>(byte);
      byte = static_cast<char>(remainder / 10);
      remainder %= 10;
    }
    digits.push_back(static_cast<char>('0' + remainder));
  }
  return Checked(negative, {digits.rbegin(), digits.rend()}, scale);
}

std::string BigDecimal::UnscaledBytes() const {
  std::string number(digits.size() / 2 + 1, '\0');
  for (const char digit : digits) {
    int carry = digit - '0';
    for (auto byte = number.rbegin(); byte != number.rend(); ++byte, carry >>= 8) {
      carry += static_cast<uint8_t>(*byte) * 10;
      *byte = static_cast<char>(carry);
    }
  }
  if (negative) Negate(number);
  size_t first = 0;
  while (first + 1 < number.size() && static_cast<int8_t>(number[first]) == static_cast<int8_t>(number[first + 1]) >> 7)
    ++first;
  return number.substr(first);
}

std::string BigDecimal::Text() const {
  std::string text = digits;
  if (scale < 0 && !text.empty()) text.append(-scale, '0');
  text.insert(0, std::max<int64_t>(std::max(scale, 0) + 1 - std::ssize(text), 0), '0');
  if (scale > 0) text.insert(text.size() - scale, 1, '.');
  return negative ? "-" + text : text;
}

BigDecimal BigDecimal::Stripped() const {
  const size_t kept = digits.find_last_not_of('0') + 1;
  return {negative, digits.substr(0, kept), kept == 0 ? 0 : scale - static_cast<int>(digits.size() - kept)};
}

}  // namespace forager
