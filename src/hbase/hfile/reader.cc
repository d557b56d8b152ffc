#include "hbase/hfile/reader.h"

namespace forager::hbase::hfile {

void ForEachCell(io::InputStream& in, Compression compression, const std::function<void(const Cell&)>& visit) {
  std::string plain;
  for (BlockType type; (type = ReadBlock(in, compression, plain)) != BlockType::kRootIndex;) {
    if (type != BlockType::kData) continue;
    for (ByteReader cells(plain); cells.Remaining() > 0;) visit(ReadKeyValue(cells));
  }
}

}  // namespace forager::hbase::hfile
