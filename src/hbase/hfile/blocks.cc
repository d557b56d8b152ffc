#include "hbase/hfile/blocks.h"

#include <algorithm>

#include "base/bytes.h"
#include "base/copy.h"
#include "base/error.h"
#include "io/checksums.h"

namespace forager::hbase::hfile {
namespace {

// In the order of BlockType.
constexpr auto kMagics = std::to_array<std::string_view>(
    {"DATABLK*", "IDXLEAF2", "BLMFBLK2", "IDXINTE2", "IDXROOT2", "FILEINF2", "BLMFMET2"});

constexpr size_t kHeaderSize = 33;
constexpr io::ChunkChecksums kChecksums = {io::ChunkChecksums::kCrc32c, 16 << 10};

void ReadMore(io::InputStream& in, size_t size, std::string& block) {
  block.resize(block.size() + size);
  if (in.Read(std::span(block).last(size)) < size) Fail("an HFile block is cut off");
}

}  // namespace

BlockWriter::BlockWriter(io::OutputStream& out, Compression compression) : out_(out), compression_(compression) {
  previous_.fill(-1);
}

BlockPlace BlockWriter::Write(BlockType type, std::string_view plain) {
  block_.resize(kHeaderSize);
  (compression_.zstd_in_blocks ? io::CompressInBlocks : io::Compress)(compression_.codec, plain, block_);

  const auto type_index = static_cast<size_t>(type);
  char* to = CopyBytes(block_.data(), kMagics[type_index]);
  to = StoreBigEndian<uint32_t>(to, block_.size() - kHeaderSize + kChecksums.SizeFor(block_.size()));
  to = StoreBigEndian<uint32_t>(to, plain.size());
  to = StoreBigEndian<int64_t>(to, previous_[type_index]);
  to = StoreBigEndian<uint8_t>(to, kChecksums.type);
  to = StoreBigEndian<uint32_t>(to, kChecksums.chunk);
  StoreBigEndian<uint32_t>(to, block_.size());
  block_ += kChecksums.Of(block_);
  out_.Write(block_);

  const BlockPlace place{size_, static_cast<uint32_t>(block_.size())};
  previous_[type_index] = size_;
  size_ += block_.size();
  plain_size_ += kHeaderSize + plain.size();
  return place;
}

BlockType ReadBlock(io::InputStream& in, Compression compression, std::string& plain) {
  std::string block;
  ReadMore(in, kHeaderSize, block);
  ByteReader header(block);
  const auto magic = std::ranges::find(kMagics, header.Take(8));
  const auto stored_size = header.BigEndian<uint32_t>();
  const auto plain_size = header.BigEndian<uint32_t>();
  const size_t end = LoadBigEndian<uint32_t>(&block[kHeaderSize - 4]);
  if (magic == kMagics.end() || end < kHeaderSize || end + kChecksums.SizeFor(end) != kHeaderSize + stored_size) {
    Fail("the header of an HFile block is corrupt");
  }

  ReadMore(in, stored_size, block);
  const std::string_view covered(block.data(), end);
  if (!block.ends_with(kChecksums.Of(covered))) Fail("the checksum of an HFile block is wrong");
  plain.clear();
  const auto decompress = compression.zstd_in_blocks ? io::DecompressBlocks : io::Decompress;
  decompress(compression.codec, covered.substr(kHeaderSize), plain_size, plain);
  return static_cast<BlockType>(magic - kMagics.begin());
}

}  // namespace forager::hbase::hfile
