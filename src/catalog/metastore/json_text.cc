#include "catalog/metastore/json_text.h"

#include <fmt/format.h>
#include <simdutf.h>

#include <charconv>
#include <optional>

namespace forager::catalog::metastore {
namespace {

constexpr size_t kLongestValue = 4000;
constexpr size_t kEscapeSize = 6;

// MongoDB's JSON has strings in either kind of quotes.
std::u16string WithoutBlanks(std::u16string_view json) {
  std::u16string tight;
  char16_t quote = 0;
  bool escaped = false;
  for (const char16_t c : json) {
    if (quote != 0 || c > ' ') tight += c;
    if (!escaped && (c == '"' || c == '\'') && (quote == 0 || quote == c)) quote = quote == 0 ? c : u'\0';
    escaped = !escaped && c == '\\';
  }
  return tight;
}

std::string Escaped(std::u16string_view json) {
  std::string text;
  for (const char16_t c : json)
    text += c < 0x80 ? std::string{static_cast<char>(c)} : fmt::format("\\u{:04x}", static_cast<int>(c));
  return text;
}

// Empty for half a surrogate pair.
std::string ToUtf8(std::u16string_view units) {
  std::string text(units.size() * 3, '\0');
  text.resize(simdutf::convert_utf16_to_utf8(units.data(), units.size(), text.data()));
  return text;
}

std::optional<char16_t> WideEscapeAt(std::string_view text) {
  if (!text.starts_with("\\u") || text.size() < kEscapeSize) return std::nullopt;
  uint16_t unit = 0;
  const char* end = text.data() + kEscapeSize;
  if (std::from_chars(text.data() + 2, end, unit, 16).ptr != end || unit < 0x80) return std::nullopt;
  return unit;
}

}  // namespace

std::string CompactJson(std::string_view json) {
  std::u16string units(json.size(), u'\0');
  units.resize(simdutf::convert_utf8_to_utf16(json.data(), json.size(), units.data()));
  if (units.empty()) return std::string(json);
  if (std::string text = Escaped(units); text.size() <= kLongestValue) return text;
  units = WithoutBlanks(units);
  const std::string text = Escaped(units);
  return text.size() > kLongestValue && units.size() <= kLongestValue ? ToUtf8(units) : text;
}

std::string ReadableJson(std::string_view json) {
  std::string text;
  while (!json.empty()) {
    std::u16string units;
    while (const std::optional<char16_t> unit = WideEscapeAt(json.substr(units.size() * kEscapeSize))) units += *unit;
    const size_t plain = json.starts_with("\\\\") ? 2 : 1;
    const size_t size = units.empty() ? plain : units.size() * kEscapeSize;
    const std::string decoded = ToUtf8(units);
    text += decoded.empty() ? json.substr(0, size) : decoded;
    json.remove_prefix(size);
  }
  return text;
}

}  // namespace forager::catalog::metastore
