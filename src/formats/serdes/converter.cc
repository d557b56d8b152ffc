#include "formats/serdes/converter.h"

#include <iconv.h>
#include <simdutf.h>

#include <algorithm>
#include <cstring>
#include <utility>

#include "base/error.h"
#include "base/text.h"

namespace forager::formats {
namespace {

constexpr int kHashBits = 15;
constexpr size_t kLongestCharacter = 4;

iconv_t Open(const std::string& charset, bool from_utf8) {
  iconv_t handle = from_utf8 ? iconv_open(charset.c_str(), "UTF-8") : iconv_open("UTF-8", charset.c_str());
  if (reinterpret_cast<intptr_t>(handle) != -1) return handle;
  Fail("the charset {} is unknown; use one such as UTF-8, GBK or ISO-8859-1", Quote(charset));
}

bool IsAscii(char c) { return static_cast<uint8_t>(c) < 0x80; }

}  // namespace

Converter::Converter(const std::string& charset, bool from_utf8)
    : iconv_(Open(charset, from_utf8), [](void* handle) { iconv_close(static_cast<iconv_t>(handle)); }),
      key_size_(from_utf8 ? 3 : 2),
      known_(size_t{1} << kHashBits) {}

// ESC and + are what shift a charset that has states.
bool Converter::KeepsAscii() {
  return std::ranges::all_of(std::string_view("a,\n\x1B+"), [this](char c) {
    const Character character = Convert({&c, 1});
    return character.given == 1 && character.bytes[0] == c;
  });
}

bool Converter::Append(std::string_view text, std::string& out) {
  const size_t start = out.size();
  if (simdutf::validate_ascii(text.data(), text.size())) out.append(std::exchange(text, {}));
  while (!text.empty()) {
    std::array<char, 1024> piece;
    char* to = piece.data();
    while (!text.empty() && to + sizeof(uint64_t) <= piece.end()) {
      if (IsAscii(text.front())) {
        *to++ = text.front();
        text.remove_prefix(1);
        continue;
      }
      const Character& character = First(text);
      if (character.taken == 0) {
        out.resize(start);
        return false;
      }
      std::memcpy(to, character.bytes.data(), character.bytes.size());
      to += character.given;
      text.remove_prefix(character.taken);
    }
    out.append(piece.data(), to - piece.data());
  }
  return true;
}

inline Converter::Character& Converter::First(std::string_view text) {
  uint32_t key = 0;
  for (size_t i = 0; i < std::min(key_size_, text.size()); ++i) key = key << 8 | static_cast<uint8_t>(text[i]);
  Character& character = known_[key * 0x9E3779B1U >> (32 - kHashBits)];
  if (character.key == key) return character;
  character.taken = 0;
  for (size_t size = 1; size <= std::min(kLongestCharacter, text.size()) && character.taken == 0; ++size) {
    character = Convert(text.substr(0, size));
  }
  if (character.taken > 0 && character.taken <= key_size_) character.key = key;
  return character;
}

Converter::Character Converter::Convert(std::string_view text) {
  Character character;
  char* from = const_cast<char*>(text.data());
  char* to = character.bytes.data();
  size_t left = text.size();
  size_t room = character.bytes.size();
  const auto handle = static_cast<iconv_t>(iconv_.get());
  const bool exact = iconv(handle, &from, &left, &to, &room) == 0;
  if (iconv(handle, nullptr, nullptr, &to, &room) != 0 || !exact) return {};
  character.taken = text.size();
  character.given = character.bytes.size() - room;
  return character;
}

}  // namespace forager::formats
