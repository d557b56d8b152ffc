#pragma once

#include <cstdint>
#include <memory>
#include <span>

#include "io/file_system.h"

namespace forager::formats {

// The plain bytes of a text file, from some offset to its end.
class TextSource {
 public:
  virtual ~TextSource() = default;

  // Fills some of `buffer` and returns how much, or returns 0 at the end.
  virtual size_t Read(std::span<char> buffer) = 0;

  // How far the stored file has been read.
  virtual uint64_t StoredOffset() const = 0;
};

// A reader is expected to stop soon after `likely_end`, so little more is asked of the file system at first. A file
// that its extension marks as compressed is read whole, and decoded on a thread of its own. Both arguments outlive the
// source.
std::unique_ptr<TextSource> OpenText(io::FileSystem& files, const io::FileStatus& file, uint64_t begin,
                                     uint64_t likely_end);

}  // namespace forager::formats
