// Writes an HFile of version 3, with plain cells that have no tags and no sequence ids.
//
//   data blocks, with leaf index blocks and Bloom chunks among them
//   inner index blocks
//   root index | meta index (empty) | file info | Bloom index       read when the file is opened
//   trailer
#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>

#include "hbase/cell.h"
#include "hbase/hfile/blocks.h"
#include "hbase/hfile/bloom.h"
#include "hbase/hfile/index.h"

namespace forager::hbase::hfile {

struct Options {
  Compression compression;
  size_t block_size = 64 << 10;
  size_t index_block_size = 128 << 10;
  bool bloom_filter = true;
  int64_t created_ms = 0;
};

class Writer {
 public:
  Writer(std::unique_ptr<io::OutputStream> out, const Options& options);
  Writer(const Writer&) = delete;
  Writer& operator=(const Writer&) = delete;

  // Takes some cells of one row and family. Cells come in HBase's order with no two alike, and a row may continue in
  // the next call. HBase would load rows that are out of order and then hide them, so those are a logic_error.
  void Append(std::span<const Cell> cells);

  const std::string& FirstRow() const { return first_row_; }
  const std::string& LastRow() const { return last_row_; }
  uint64_t Size() const { return blocks_.Size(); }

  // Ends the file, which must have a cell, closes the stream and returns the file's size.
  uint64_t Close();

 private:
  void BeginRow(std::string_view row);
  void WriteDataBlock();
  std::string KeyAt(size_t offset) const;
  std::string FileInfo() const;
  std::string Trailer(const IndexWriter::Root& root, BlockPlace file_info) const;

  std::unique_ptr<io::OutputStream> out_;
  Options options_;
  BlockWriter blocks_;
  IndexWriter index_;
  std::optional<BloomWriter> bloom_;

  std::string block_;  // only grows; `block_size_` bytes of it are in use
  size_t block_size_ = 0;
  size_t last_cell_ = 0;  // in `block_`
  uint64_t last_block_offset_ = 0;

  std::string first_row_;
  std::string last_row_;
  uint64_t cells_ = 0;
  uint64_t cell_bytes_ = 0;
  uint64_t value_bytes_ = 0;
  int64_t earliest_ = INT64_MAX;
  int64_t latest_ = 0;
};

}  // namespace forager::hbase::hfile
