#include "io/checksums.h"

#include <isa-l/crc.h>

#include <algorithm>

#include "base/bytes.h"

namespace forager::io {

std::string ChunkChecksums::Of(std::string_view bytes) const {
  std::string checksums(SizeFor(bytes.size()), '\0');
  char* to = checksums.data();
  for (size_t done = 0; done < bytes.size(); done += chunk) {
    auto* const from = reinterpret_cast<unsigned char*>(const_cast<char*>(bytes.data() + done));
    const size_t size = std::min(chunk, bytes.size() - done);
    to = StoreBigEndian<uint32_t>(to, type == kCrc32c ? ~crc32_iscsi(from, size, ~0U) : crc32_gzip_refl(0, from, size));
  }
  return checksums;
}

}  // namespace forager::io
