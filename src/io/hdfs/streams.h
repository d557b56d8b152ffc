// The bytes of HDFS files. They travel by HDFS's own protocol where they can, and otherwise by WebHDFS.
#pragma once

#include <memory>
#include <string>

#include "io/file_system.h"
#include "io/hdfs/name_node.h"
#include "io/hdfs/native/block_writer.h"

namespace forager::io {

struct Routes {
  // Null where only WebHDFS will do.
  NativeClient* Native() const { return NativeClient::Reachable() ? native.get() : nullptr; }

  std::shared_ptr<NameNode> web;
  std::shared_ptr<NativeClient> native;
};

// After a broken connection the stream goes on where it was.
std::unique_ptr<InputStream> Download(Routes routes, std::string path, uint64_t offset, uint64_t size);

// As DetailedFileSystem::ReadFlushed().
std::string DownloadFlushed(Routes routes, std::string path);

// Holds at most some 6 MB. A failure shows in a later Write() or in Close().
std::unique_ptr<OutputStream> Upload(Routes routes, std::string path, FileLayout layout);

}  // namespace forager::io
