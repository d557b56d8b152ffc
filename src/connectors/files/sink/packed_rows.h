// Rows put aside until their partition's turn comes. A batch scattered over thousands of partitions gives each a row or
// so, which is why they are kept row by row. The form never outlives the run:
//
//   any value         a byte that is 0 for NULL; otherwise there follows
//   of fixed width    the element as it is in memory
//   string            its size in 4 bytes, and its bytes
//   list              its count in 4 bytes, and each item
//   struct            each field
#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "base/context.h"
#include "io/local_file.h"
#include "types/vectors.h"

namespace forager::connectors::files {

void Pack(Vector& values, size_t row, std::string& out);

// Takes blocks of packed rows out of memory. Any thread may read once the one that appends is done.
class SpillFile {
 public:
  struct Extent {
    uint64_t offset = 0;
    uint64_t size = 0;
  };

  explicit SpillFile(SpillFolder& folder) : folder_(folder) {}

  Extent Append(std::string_view block);
  std::string Read(Extent extent) const;

 private:
  SpillFolder& folder_;
  std::unique_ptr<io::LocalFile> file_;
  uint64_t size_ = 0;
};

// The rows of one partition, in the order in which they came.
class PackedRows {
 public:
  uint64_t Bytes() const { return bytes_; }
  uint64_t Memory() const { return memory_; }

  // Adds a row of the first `columns` columns.
  void Add(DataChunk& rows, size_t row, size_t columns);

  void Spill(SpillFile& file);

  // Hands all rows to `take`, some at a time in `batch`, and forgets them.
  void Drain(const SpillFile& file, DataChunk& batch, const std::function<void()>& take);

 private:
  std::vector<SpillFile::Extent> spilled_;
  std::vector<std::string> blocks_;
  uint64_t bytes_ = 0;
  uint64_t memory_ = 0;
};

}  // namespace forager::connectors::files
