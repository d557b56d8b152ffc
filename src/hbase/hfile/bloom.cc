#include "hbase/hfile/bloom.h"

#include <bit>

#include "base/bytes.h"

namespace forager::hbase::hfile {
namespace {

// HBase's defaults: chunks of 128 KiB, and one false hit in a hundred.
constexpr uint64_t kChunkBytes = 128 << 10;
constexpr uint64_t kChunkKeys = 109'306;
constexpr uint32_t kHashCount = 7;

constexpr uint32_t kVersion = 3;
constexpr uint32_t kMurmurHashType = 1;
// Rows compare as bytes. HBase 2 needs no name for that, but HBase 1 would set the filter aside.
constexpr std::string_view kComparator = "org.apache.hadoop.hbase.KeyValue$RawBytesComparator";

// MurmurHash2, but with the last bytes sign-extended as HBase has them.
uint32_t MurmurHash(std::string_view bytes, uint32_t seed) {
  constexpr uint32_t kMix = 0x5bd1e995;
  uint32_t hash = seed ^ bytes.size();
  for (; bytes.size() >= 4; bytes.remove_prefix(4)) {
    uint32_t word = 0;
    std::memcpy(&word, bytes.data(), 4);
    word *= kMix;
    hash = hash * kMix ^ (word ^ word >> 24) * kMix;
  }
  for (size_t i = 0; i < bytes.size(); ++i) hash ^= static_cast<uint32_t>(static_cast<int8_t>(bytes[i])) << 8 * i;
  if (!bytes.empty()) hash *= kMix;
  hash = (hash ^ hash >> 13) * kMix;
  return hash ^ hash >> 15;
}

// Java's abs(hash % bits), for a signed `hash` and a power of two.
uint32_t BitFor(uint32_t hash, uint32_t bits) { return std::min(hash, -hash) & (bits - 1); }

}  // namespace

void BloomWriter::Add(std::string_view row) {
  if (unwritten_.empty() || unwritten_.back().hashes.size() == kChunkKeys) unwritten_.push_back({std::string(row)});
  const uint32_t first = MurmurHash(row, 0);
  unwritten_.back().hashes.emplace_back(first, MurmurHash(row, first));
}

void BloomWriter::WriteFullChunks() {
  for (; unwritten_.size() > 1; unwritten_.erase(unwritten_.begin())) Write(unwritten_.front());
}

void BloomWriter::WriteLastChunks() {
  for (Chunk& chunk : unwritten_) Write(chunk);
  unwritten_.clear();
}

void BloomWriter::Write(Chunk& chunk) {
  constexpr uint64_t kLeastBytes = 8;
  std::vector<uint8_t> bits(std::bit_ceil(std::max(kLeastBytes, chunk.hashes.size() * kChunkBytes / kChunkKeys)));
  const uint32_t bit_count = 8 * bits.size();
  uint8_t* const bytes = bits.data();
  for (const auto [first, step] : chunk.hashes) {
    for (uint32_t i = 0; i < kHashCount; ++i) {
      const uint32_t bit = BitFor(first + i * step, bit_count);
      bytes[bit / 8] |= 1 << bit % 8;
    }
  }
  const BlockPlace place = blocks_.Write(BlockType::kBloomChunk, {reinterpret_cast<char*>(bytes), bits.size()});
  index_.Add(std::move(chunk.first_row), place);
  bytes_ += bits.size();
  keys_ += chunk.hashes.size();
}

void BloomWriter::WriteIndex() {
  std::string block;
  AppendBigEndian<uint32_t>(block, kVersion);
  AppendBigEndian<uint64_t>(block, bytes_);
  AppendBigEndian<uint32_t>(block, kHashCount);
  AppendBigEndian<uint32_t>(block, kMurmurHashType);
  AppendBigEndian<uint64_t>(block, keys_);
  AppendBigEndian<uint64_t>(block, std::max(keys_, bytes_ * kChunkKeys / kChunkBytes));
  AppendBigEndian<uint32_t>(block, index_.Count());
  AppendVInt(block, kComparator.size());
  block += kComparator;
  index_.AppendAsRoot(block);
  blocks_.Write(BlockType::kBloomIndex, block);
}

}  // namespace forager::hbase::hfile
