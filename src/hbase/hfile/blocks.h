// All of an HFile but its trailer is blocks. Integers are big-endian.
//
//   +-------+------------+-----------+--------------+------+-----------+---------+---------+-----------+
//   | magic | stored:u32 | plain:u32 | previous:i64 | 2:u8 | chunk:u32 | end:u32 | payload | checksums |
//   +-------+------------+-----------+--------------+------+-----------+---------+---------+-----------+
//       8
//
// `stored` counts payload and checksums, and `end` header and payload. `previous` is the offset of the last block of
// the same type, or -1. There is a CRC32C (type 2) for each `chunk` bytes of header and payload.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

#include "io/codec.h"
#include "io/file_system.h"

namespace forager::hbase::hfile {

enum class BlockType { kData, kLeafIndex, kBloomChunk, kInnerIndex, kRootIndex, kFileInfo, kBloomIndex };

struct Compression {
  io::Codec codec = io::Codec::kNone;  // not kDeflate or kBzip2
  // One codec number stands for two framings of zstd: a bare stream for Hadoop's class, and blocks for HBase's own.
  bool zstd_in_blocks = false;
};

struct BlockPlace {
  uint64_t offset = 0;
  uint32_t size = 0;  // as stored, with header and checksums
};

class BlockWriter {
 public:
  BlockWriter(io::OutputStream& out, Compression compression);

  BlockPlace Write(BlockType type, std::string_view plain);

  uint64_t Size() const { return size_; }
  uint64_t PlainSize() const { return plain_size_; }

 private:
  io::OutputStream& out_;
  Compression compression_;
  std::string block_;
  std::array<int64_t, static_cast<size_t>(BlockType::kBloomIndex) + 1> previous_;
  uint64_t size_ = 0;
  uint64_t plain_size_ = 0;
};

// Reads the next block, checks its checksums and sets `plain` to what it holds.
BlockType ReadBlock(io::InputStream& in, Compression compression, std::string& plain);

}  // namespace forager::hbase::hfile
