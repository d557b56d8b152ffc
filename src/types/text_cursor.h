#pragma once

#include <cstdint>
#include <string_view>

namespace forager {

// Takes things from the front of a text. Each method says whether its thing was there, and takes nothing if not.
struct TextCursor {
  static bool IsDigit(char c) { return c >= '0' && c <= '9'; }

  bool Take(char c) {
    if (!rest.starts_with(c)) return false;
    rest.remove_prefix(1);
    return true;
  }

  bool Take(std::string_view text) {
    if (text.size() == 1) return Take(text[0]);
    if (!rest.starts_with(text)) return false;
    rest.remove_prefix(text.size());
    return true;
  }

  // `most_digits` is below 19.
  bool TakeNumber(size_t most_digits, int64_t& number) {
    size_t size = 0;
    int64_t value = 0;
    for (; size < most_digits && size < rest.size() && IsDigit(rest[size]); ++size)
      value = value * 10 + rest[size] - '0';
    rest.remove_prefix(size);
    number = value;
    return size > 0;
  }

  std::string_view rest;
};

}  // namespace forager
