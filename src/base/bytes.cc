#include "base/bytes.h"

#include "base/error.h"

namespace forager {

void AppendVInt(std::string& out, int64_t value) {
  if (value >= -112 && value <= 127) {
    out.push_back(static_cast<char>(value));
    return;
  }
  const auto magnitude = static_cast<uint64_t>(value < 0 ? ~value : value);
  const int size = (static_cast<int>(std::bit_width(magnitude)) + 7) / 8;
  out.push_back(static_cast<char>((value < 0 ? -120 : -112) - size));
  for (int i = size - 1; i >= 0; --i) out.push_back(static_cast<char>(magnitude >> (8 * i)));
}

void ByteReader::FailShort(size_t size) const { Fail("{} bytes are needed but only {} remain", size, rest_.size()); }

int64_t ByteReader::VIntTail(int8_t first) {
  const bool negative = first < -120;
  uint64_t magnitude = 0;
  for (const char byte : Take((negative ? -120 : -112) - first))
    magnitude = magnitude << 8 | static_cast<uint8_t>(byte);
  return static_cast<int64_t>(negative ? ~magnitude : magnitude);
}

}  // namespace forager
