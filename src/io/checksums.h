// Checksums as HDFS and HFiles keep them: one big-endian CRC of 4 bytes for each chunk, the last of which may be short.
#pragma once

#include <string>
#include <string_view>

namespace forager::io {

struct ChunkChecksums {
  // Hadoop and HBase share these numbers.
  enum Type { kCrc32 = 1, kCrc32c = 2 };

  size_t SizeFor(size_t bytes) const { return 4 * ((bytes + chunk - 1) / chunk); }
  std::string Of(std::string_view bytes) const;

  Type type = kCrc32c;
  size_t chunk = 0;
};

}  // namespace forager::io
