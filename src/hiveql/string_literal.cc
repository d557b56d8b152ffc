#include "hiveql/string_literal.h"

#include <simdutf.h>

#include <charconv>
#include <cstdint>
#include <optional>

namespace forager::hiveql {
namespace {

// The number in the `count` digits that follow `prefix` at the start of `text`.
std::optional<uint16_t> EscapedNumber(std::string_view text, std::string_view prefix, size_t count, int base) {
  if (!text.starts_with(prefix) || text.size() < prefix.size() + count) return std::nullopt;
  const std::string_view digits = text.substr(prefix.size(), count);
  uint16_t number = 0;
  if (std::from_chars(digits.begin(), digits.end(), number, base).ptr != digits.end()) return std::nullopt;
  return number;
}

bool AppendUtf16(std::string& out, std::u16string_view units) {
  char bytes[6];
  const size_t size = simdutf::convert_utf16_to_utf8(units.data(), units.size(), bytes);
  out.append(bytes, size);
  return size > 0;
}

// Decodes the escape that `text` starts with, and returns its size.
size_t AppendEscape(std::string& out, std::string_view text) {
  if (const std::optional<uint16_t> unit = EscapedNumber(text, "\\u", 4, 16)) {
    const char16_t units[] = {*unit, EscapedNumber(text.substr(6), "\\u", 4, 16).value_or(0)};
    if (AppendUtf16(out, {units, 1})) return 6;
    if (AppendUtf16(out, {units, 2})) return 12;
    out += '?';
    return 6;
  }
  if (const std::optional<uint16_t> byte = EscapedNumber(text, "\\", 3, 8); byte && *byte < 0x80) {
    out += static_cast<char>(*byte);
    return 4;
  }
  constexpr std::string_view kLetters = "0bnrtZ";
  constexpr char kMeanings[] = {'\0', '\b', '\n', '\r', '\t', '\x1A'};
  const char letter = text[1];
  const size_t index = kLetters.find(letter);
  if (letter == '%' || letter == '_') out += '\\';
  out += index == std::string_view::npos ? letter : kMeanings[index];
  return 2;
}

}  // namespace

std::string DecodeStringLiteral(std::string_view inside) {
  std::string bytes;
  for (size_t i = 0; i < inside.size();) {
    if (inside[i] == '\\' && i + 1 < inside.size()) {
      i += AppendEscape(bytes, inside.substr(i));
    } else {
      bytes += inside[i++];
    }
  }
  return bytes;
}

}  // namespace forager::hiveql
