// An HBase cell in the KeyValue layout, which HFiles and RPC cell blocks share. Integers are big-endian.
//
//   KeyValue   | k:u32 | v:u32 | key | value |
//                  4       4      k      v
//
//   key        | r:u16 | row | f:u8 | family | qualifier | timestamp:i64 | type:u8 |
//                  2      r     1       f       the rest         8            1
//
// Cells sort by row, family and qualifier as unsigned bytes, and then by timestamp and type, both descending.
#pragma once

#include <chrono>
#include <cstdint>
#include <string_view>

#include "base/bytes.h"
#include "base/copy.h"

namespace forager::hbase {

constexpr size_t kMaxRowBytes = INT16_MAX;
constexpr size_t kKeyOverhead = 2 + 1 + 8 + 1;
constexpr size_t kKeyValueOverhead = 4 + 4 + kKeyOverhead;

constexpr uint8_t kPutType = 4;

// Stands for the time of writing. A cell that is stored with it hides every later write.
constexpr int64_t kLatestTimestamp = INT64_MAX;

// Milliseconds since 1970.
inline int64_t CurrentTimestamp() {
  return std::chrono::system_clock::now().time_since_epoch() / std::chrono::milliseconds(1);
}

struct Cell {
  std::string_view row;
  std::string_view family;
  std::string_view qualifier;
  int64_t timestamp = 0;
  std::string_view value;
};

inline size_t KeySize(const Cell& cell) {
  return kKeyOverhead + cell.row.size() + cell.family.size() + cell.qualifier.size();
}

inline size_t KeyValueSize(const Cell& cell) { return 4 + 4 + KeySize(cell) + cell.value.size(); }

// Writes the KeySize() bytes of a put's key, and returns the byte after them.
[[gnu::always_inline]] inline char* StoreKey(char* to, const Cell& cell) {
  to = StoreBigEndian<uint16_t>(to, cell.row.size());
  to = CopyBytes(to, cell.row);
  to = StoreBigEndian<uint8_t>(to, cell.family.size());
  to = CopyBytes(to, cell.family);
  to = CopyBytes(to, cell.qualifier);
  to = StoreBigEndian<int64_t>(to, cell.timestamp);
  return StoreBigEndian<uint8_t>(to, kPutType);
}

// Writes the KeyValueSize() bytes of a put, and returns the byte after them.
inline char* StoreKeyValue(char* to, const Cell& cell) {
  to = StoreBigEndian<uint32_t>(to, KeySize(cell));
  to = StoreBigEndian<uint32_t>(to, cell.value.size());
  return CopyBytes(StoreKey(to, cell), cell.value);
}

// Reads one KeyValue. The result points into the reader's bytes.
inline Cell ReadKeyValue(ByteReader& in) {
  const auto key_size = in.BigEndian<uint32_t>();
  const auto value_size = in.BigEndian<uint32_t>();
  ByteReader key(in.Take(key_size));
  Cell cell;
  cell.row = key.Take(key.BigEndian<uint16_t>());
  cell.family = key.Take(key.BigEndian<uint8_t>());
  cell.qualifier = key.Take(key.Remaining() - 8 - 1);
  cell.timestamp = key.BigEndian<int64_t>();
  cell.value = in.Take(value_size);
  return cell;
}

}  // namespace forager::hbase
