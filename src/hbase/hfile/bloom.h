// The row Bloom filter of an HFile, by which a Get skips files. Its chunks are blocks of bare bits, and its index is
//
//   | 3:u32 | bytes:u64 | hashes:u32 | hash type:u32 | keys:u64 | capacity:u64 | chunks:u32 | 0:u8 | root entries |
//
// in which each entry's key is a chunk's first row.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "hbase/hfile/index.h"

namespace forager::hbase::hfile {

class BloomWriter {
 public:
  explicit BloomWriter(BlockWriter& blocks) : blocks_(blocks) {}

  // Rows rise.
  void Add(std::string_view row);

  // Call after a data block, since a file must begin with one.
  void WriteFullChunks();
  void WriteLastChunks();
  void WriteIndex();

 private:
  struct Chunk {
    std::string first_row;
    std::vector<std::pair<uint32_t, uint32_t>> hashes;
  };

  void Write(Chunk& chunk);

  BlockWriter& blocks_;
  std::vector<Chunk> unwritten_;
  IndexEntries index_;
  uint64_t bytes_ = 0;
  uint64_t keys_ = 0;
};

}  // namespace forager::hbase::hfile
