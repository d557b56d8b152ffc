#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace forager::formats {

// Converts between UTF-8 and a charset that extends ASCII. iconv is slow for whole records, so it is asked for one
// character at a time, and its answers are remembered. For one thread.
class Converter {
 public:
  // Both throw an Error for an unknown charset.
  static Converter From(const std::string& charset) { return {charset, /*from_utf8=*/false}; }
  static Converter To(const std::string& charset) { return {charset, /*from_utf8=*/true}; }

  bool KeepsAscii();

  // False, with nothing appended, if `text` has no exact counterpart.
  bool Append(std::string_view text, std::string& out);

 private:
  struct Character {
    uint32_t key = 0;   // the first bytes of the text that it starts
    uint8_t taken = 0;  // 0 if there is no counterpart
    uint8_t given = 0;
    std::array<char, 6> bytes{};
  };

  Converter(const std::string& charset, bool from_utf8);

  Character& First(std::string_view text);
  Character Convert(std::string_view text);

  std::unique_ptr<void, void (*)(void*)> iconv_;
  size_t key_size_;
  std::vector<Character> known_;  // by a hash of the key
};

}  // namespace forager::formats
