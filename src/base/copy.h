#pragma once

#include <cstring>
#include <string_view>

namespace forager {

// memcpy for bytes that are mostly few, where the call would cost more than the copy. Returns the byte after them.
[[gnu::always_inline]] inline char* CopyBytes(char* to, std::string_view bytes) {
  const size_t size = bytes.size();
  // The first and the last `part` bytes, which may overlap.
  const auto copy_ends = [&](size_t part) {
    std::memcpy(to, bytes.data(), part);
    std::memcpy(to + size - part, bytes.data() + size - part, part);
  };
  if (size >= 16) {
    if (size <= 32) {
      copy_ends(16);
    } else {
      std::memcpy(to, bytes.data(), size);
    }
  } else if (size >= 8) {
    copy_ends(8);
  } else if (size >= 4) {
    copy_ends(4);
  } else if (size > 0) {
    copy_ends(1);
    to[size / 2] = bytes[size / 2];
  }
  return to + size;
}

}  // namespace forager
