#include "infer/names.h"

#include <fmt/format.h>
#include <simdutf.h>

#include <algorithm>
#include <cctype>

#include "base/text.h"

namespace forager::infer {

std::string Namer::NameFor(std::string_view key) {
  constexpr size_t kLongest = 100;
  const bool is_text = key.size() <= kLongest && simdutf::validate_utf8(key.data(), key.size());
  std::string stem;
  for (const unsigned char byte : ToLower(is_text ? key : "")) {
    if (std::isalnum(byte) != 0 || byte >= 0x80) {
      stem += static_cast<char>(byte);
    } else if (!stem.empty() && !stem.ends_with('_')) {
      stem += '_';
    }
  }
  if (stem.ends_with('_')) stem.pop_back();
  if (stem.empty()) stem = "field";
  std::string name = stem;
  for (int number = 2; !taken_.insert(name).second; ++number) name = fmt::format("{}_{}", stem, number);
  return name;
}

bool KeysAreData(size_t keys, size_t keys_like_values, size_t uses, size_t owners) {
  constexpr size_t kFewKeys = 30;
  constexpr size_t kMostFields = 1000;
  const bool is_sparse = keys > kFewKeys && uses * 10 < keys * owners;
  return keys == 0 || keys > kMostFields || is_sparse || 2 * keys_like_values > keys;
}

bool LooksLikeValue(std::string_view key) {
  const auto is_digit = [](char c) { return c >= '0' && c <= '9'; };
  const bool is_id = key.size() >= 16 && key.find_first_not_of("0123456789abcdefABCDEF-") == std::string_view::npos;
  const bool is_raw =
      !simdutf::validate_utf8(key.data(), key.size()) || std::ranges::any_of(key, [](uint8_t c) { return c < ' '; });
  return key.empty() || is_digit(key.front()) || is_id || is_raw;
}

}  // namespace forager::infer
