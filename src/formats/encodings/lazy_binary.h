// Hive's binary encoding, as LazyBinaryColumnarSerDe puts it into RCFile cells. Fixed widths are big-endian.
//
//   BOOLEAN, TINYINT      1 byte            SMALLINT         2 bytes
//   INT, BIGINT, DATE     vint              FLOAT, DOUBLE    IEEE 754
//   strings, BINARY       the bytes; CHAR is padded
//   DECIMAL               scale:vint | size:vint | the unscaled value in two's complement
//   TIMESTAMP             a flag and the low 31 bits of the seconds:i32 | if the flag: v:vint | if v < 0: the other
//   bits:vint
//                         v, or its complement, is the nine digits of the nanoseconds in reverse order
//   ARRAY                 count:vint | a bit for each item, lowest first, set if it is present | those items
//   MAP                   the same, with two bits for each entry, and then its key and its value
//   STRUCT                before every eight fields, a byte with a bit for each
//   UNIONTYPE             tag:u8 | the value, unless it is NULL
//
// Inside a nested value, strings and BINARY start with their size as a vint, and nested values with theirs as an i32.
// An empty cell is NULL, so a cell that holds the empty STRING is the byte BF.
#pragma once

#include <memory>

#include "formats/encodings/encoding.h"
#include "types/type.h"

namespace forager::formats {

constexpr std::string_view kEmptyStringCell = "\xBF";

// A cell is bad unless it is exactly one value.
std::unique_ptr<Decoder> MakeLazyBinaryDecoder(const Type& type);

std::unique_ptr<Encoder> MakeLazyBinaryEncoder(const Type& type);

// Turns nanoseconds into a TIMESTAMP's v, and back.
constexpr int64_t ReverseNineDigits(int64_t number) {
  int64_t reversed = 0;
  for (int i = 0; i < 9; ++i, number /= 10) reversed = reversed * 10 + number % 10;
  return reversed;
}

}  // namespace forager::formats
