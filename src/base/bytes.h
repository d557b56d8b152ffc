// Byte strings are std::string and std::string_view, which compare as unsigned bytes.
#pragma once

#include <bit>
#include <cstdint>
#include <cstring>
#include <string>
#include <string_view>
#include <type_traits>

namespace forager {

using Int128 = __int128;

namespace internal {

template <typename T>
T SwapBytes(T value) {
  static_assert(std::endian::native == std::endian::little && std::is_arithmetic_v<T> && sizeof(T) <= 8);
  if constexpr (sizeof(T) == 1) {
    return value;
  } else if constexpr (sizeof(T) == 2) {
    return std::bit_cast<T>(__builtin_bswap16(std::bit_cast<uint16_t>(value)));
  } else if constexpr (sizeof(T) == 4) {
    return std::bit_cast<T>(__builtin_bswap32(std::bit_cast<uint32_t>(value)));
  } else {
    return std::bit_cast<T>(__builtin_bswap64(std::bit_cast<uint64_t>(value)));
  }
}

}  // namespace internal

// In the machine's own order, which is little-endian, from any alignment.
template <typename T>
T Load(const char* from) {
  T value;
  std::memcpy(&value, from, sizeof(T));
  return value;
}

template <typename T>
T LoadBigEndian(const char* from) {
  T value;
  std::memcpy(&value, from, sizeof(T));
  return internal::SwapBytes(value);
}

// Returns the byte after the value.
template <typename T>
char* StoreBigEndian(char* to, std::type_identity_t<T> value) {
  value = internal::SwapBytes(value);
  std::memcpy(to, &value, sizeof(T));
  return to + sizeof(T);
}

template <typename T>
void AppendBigEndian(std::string& out, std::type_identity_t<T> value) {
  char bytes[sizeof(T)];
  StoreBigEndian<T>(bytes, value);
  out.append(bytes, sizeof(T));
}

// Hadoop's variable-length integer, which is not LEB128. -112 to 127 is one byte. Otherwise the first byte gives the
// sign and the count of big-endian bytes that follow: -113 to -120 for a positive number, and -121 to -128 for the
// complement of a negative one.
void AppendVInt(std::string& out, int64_t value);

// Reads fields from the front of a buffer. Throws an Error rather than read past its end.
class ByteReader {
 public:
  explicit ByteReader(std::string_view bytes) : rest_(bytes) {}

  size_t Remaining() const { return rest_.size(); }
  std::string_view Rest() const { return rest_; }

  std::string_view Take(size_t size) {
    if (size > rest_.size()) FailShort(size);
    const std::string_view taken(rest_.data(), size);
    rest_.remove_prefix(size);
    return taken;
  }

  template <typename T>
  T BigEndian() {
    return LoadBigEndian<T>(Take(sizeof(T)).data());
  }

  int64_t VInt() {
    const auto first = BigEndian<int8_t>();
    return first >= -112 ? first : VIntTail(first);
  }

 private:
  [[noreturn]] void FailShort(size_t size) const;
  int64_t VIntTail(int8_t first);

  std::string_view rest_;
};

}  // namespace forager
