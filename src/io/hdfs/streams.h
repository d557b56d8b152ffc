// The bytes of HDFS files, which travel to and from the DataNode that the NameNode names.
#pragma once

#include <memory>
#include <string>

#include "io/file_system.h"
#include "io/hdfs/name_node.h"

namespace forager::io {

// After a broken connection the stream goes on where it was.
std::unique_ptr<InputStream> Download(std::shared_ptr<NameNode> name_node, std::string path, uint64_t offset,
                                      uint64_t size);

// Holds at most some 4 MB. A failure shows in a later Write() or in Close().
std::unique_ptr<OutputStream> Upload(std::shared_ptr<NameNode> name_node, std::string path);

}  // namespace forager::io
