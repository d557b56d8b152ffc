// The documents of one file of mongodump's, or of a range of one.
//
//   .bson     | document ... |
//   archive   | 6D E2 99 81 | header | {db, collection, metadata, type} ... | FF FF FF FF | block ... |
//   block     | {db, collection, EOF, CRC} | document ... | FF FF FF FF |
//
// The blocks of an archive's collections are interleaved. Each collection ends with an empty block that has EOF set,
// and the CRC-64/XZ of its documents. Either kind of file may be compressed as a whole.
#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "io/file_system.h"

namespace forager::formats::bson {

// Failures are Errors with the file and the offset, which in a compressed file counts the bytes after decompression.
class DumpStream {
 public:
  struct Documents {
    std::vector<std::string_view> bytes;
    uint64_t offset = 0;  // of the first; the others follow it with no gap
  };

  virtual ~DumpStream() = default;

  // At most `most` documents, which stay valid until the next call. None at the end.
  virtual const Documents& Next(size_t most) = 0;

  // Roughly, from 0 to 1.
  virtual double Progress() const = 0;
};

// Whether the file is bare documents.
bool IsSplittable(io::FileSystem& files, const io::FileStatus& file);

// Gives the documents that start from `begin` up to `end`. `wanted` is bson.namespace, or empty.
std::unique_ptr<DumpStream> OpenDump(io::FileSystem& files, const io::FileStatus& file, uint64_t begin, uint64_t end,
                                     const std::string& wanted);

}  // namespace forager::formats::bson
