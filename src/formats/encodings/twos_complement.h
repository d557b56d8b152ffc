// Integers as Java's BigInteger gives their bytes: big-endian two's complement, of any length.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "base/bytes.h"

namespace forager::formats {

// Nothing if there are no bytes, or if the value needs more than 128 bits.
inline std::optional<Int128> LoadTwosComplement(std::string_view bytes) {
  if (bytes.empty()) return std::nullopt;
  Int128 value = static_cast<int8_t>(bytes.front()) < 0 ? -1 : 0;
  for (const char byte : bytes) {
    if (value >> 119 != value >> 127) return std::nullopt;
    value = value << 8 | static_cast<uint8_t>(byte);
  }
  return value;
}

// The fewest bytes that hold `value`.
inline int TwosComplementSize(Int128 value) {
  int size = 1;
  while (value >> (8 * size - 1) != value >> 127) ++size;
  return size;
}

inline void AppendTwosComplement(std::string& out, Int128 value) {
  for (int i = TwosComplementSize(value) - 1; i >= 0; --i) out.push_back(static_cast<char>(value >> (8 * i)));
}

}  // namespace forager::formats
