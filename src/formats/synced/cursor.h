#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

#include "base/bytes.h"
#include "io/file_system.h"

namespace forager::formats {

// Reads a file forwards. A view that it returns is valid until its next call.
class FileCursor {
 public:
  // Reading is likely to stop soon after `likely_end`, so the first request goes that far. `file` outlives the cursor.
  FileCursor(io::FileSystem& files, const io::FileStatus& file, uint64_t offset, uint64_t likely_end)
      : files_(files), file_(file), likely_end_(likely_end), offset_(offset) {}

  uint64_t Offset() const { return offset_; }
  uint64_t Remaining() const { return file_.size - offset_; }

  // What lies ahead: at least `size` bytes, unless the file ends first.
  std::string_view Peek(size_t size) {
    if (ahead_.size() < size) Load(size);
    return ahead_;
  }

  // These throw an Error if the file has too few bytes left, before they take any memory.
  std::string_view Take(uint64_t size);
  void Skip(uint64_t size);
  int32_t Int32() { return LoadBigEndian<int32_t>(Take(sizeof(int32_t)).data()); }
  int64_t VInt();

 private:
  void Require(uint64_t size) const;
  void Load(size_t size);

  io::FileSystem& files_;
  const io::FileStatus& file_;
  uint64_t likely_end_;
  uint64_t offset_;
  std::string buffer_;
  std::string_view ahead_;  // the bytes of the buffer from `offset_` on
  std::unique_ptr<io::InputStream> stream_;
  uint64_t stream_left_ = 0;
};

}  // namespace forager::formats
