// Cells in binary storage (#b), as HBase's class Bytes makes them. Numbers are big-endian.
//
//   BOOLEAN                 1 byte. We write 0 and 1, as Hive does; anything but 0 is true
//   TINYINT to BIGINT       1, 2, 4 or 8 bytes of two's complement, so negative numbers sort after positive ones
//   FLOAT, DOUBLE           4 or 8 bytes of IEEE 754
//   DECIMAL                 | scale:i32 | the unscaled value in two's complement, in as few bytes as it needs |
//   DATE, TIMESTAMP         8 bytes: milliseconds from 1970-01-01 00:00 UTC
//   BINARY                  the bytes themselves
//
// Hive writes a binary DECIMAL as | scale:u8 | n:u8 | n bytes |, and reads it as text. Both of these are read too.
#pragma once

#include <memory>

#include "formats/encodings/encoding.h"
#include "types/scalars.h"
#include "types/type.h"

namespace forager::formats {

// Text and nested types have none: they are stored as text whatever the mapping says.
inline bool HasBinaryForm(const Type& type) { return type.IsPrimitive() && !type.IsText(); }

// The bytes of each value of `type`, or 0 if they vary.
size_t BinaryWidth(const Type& type);

std::unique_ptr<Decoder> MakeBytesDecoder(const Type& type);
std::unique_ptr<Encoder> MakeBytesEncoder(const Type& type);

}  // namespace forager::formats
