#pragma once

#include <cstring>

#include "base/bytes.h"
#include "types/vectors.h"

namespace forager {

// Borrow() for a hot loop: a short string is gathered in registers by loads that overlap, and not by memcpy.
// A string_t is a 32-bit size, 4 bytes of the string, and then its other bytes, padded with zeros, or its address.
[[gnu::always_inline]] inline void Point(duckdb::string_t& value, std::string_view text) {
  using duckdb::string_t;
  static_assert(sizeof(string_t) == 16 && string_t::INLINE_LENGTH == 12 && string_t::PREFIX_LENGTH == 4);
  const char* data = text.data();
  const size_t size = text.size();
  uint64_t prefix = 0;
  uint64_t rest = 0;
  if (size > 12) {
    rest = reinterpret_cast<uintptr_t>(data);
  } else if (size >= 8) {
    rest = Load<uint64_t>(data + size - 8) >> 8 * (12 - size);
  } else if (size >= 4) {
    rest = uint64_t{Load<uint32_t>(data + size - 4)} >> 8 * (8 - size);
  } else if (size > 0) {
    for (const size_t i : {size_t{0}, size / 2, size - 1}) prefix |= uint64_t{Load<uint8_t>(data + i)} << 8 * i;
  }
  if (size >= 4) prefix = Load<uint32_t>(data);
  const uint64_t head = size | prefix << 32;
  char* bytes = reinterpret_cast<char*>(&value);
  std::memcpy(bytes, &head, 8);
  std::memcpy(bytes + 8, &rest, 8);
}

}  // namespace forager
