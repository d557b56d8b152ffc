#pragma once

#include <memory>
#include <optional>
#include <string_view>

#include "io/file_system.h"
#include "io/hdfs/native/client.h"

namespace forager::io {

// What the settings ask of a new file. The NameNode decides what they leave open.
struct FileLayout {
  std::optional<uint64_t> replication;
  std::optional<uint64_t> block_size;
  unsigned umask = 022;
};

// Writes a new file, block by block. Each write but the last must be of kPieceSize bytes.
class BlockWriter : public OutputStream {
 public:
  static constexpr size_t kPieceSize = 512 << 10;

  // To be called every few seconds while there is nothing to write.
  virtual void KeepAlive() = 0;
};

// Makes the file and its first block. If anything is in the way, it leaves no file and throws an Error.
// `client` outlives the writer. `path` has no scheme.
std::unique_ptr<BlockWriter> WriteBlocks(NativeClient& client, std::string_view path, const FileLayout& layout);

}  // namespace forager::io
