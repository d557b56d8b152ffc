// Turns an uncompressed ORC file into a ZLIB one while it is being written. The library compresses with zlib itself,
// which takes two thirds of its time; ISA-L makes chunks of the same format and size several times faster.
//
//   "ORC" | stripe... | stripe statistics | footer | postscript | the postscript's size: u8
//   stripe:  index streams | data streams | stripe footer, which lists the streams
//
// Each stream, and each message but the postscript, becomes chunks that hold a block of plain bytes each:
//
//   size * 2 + (1 if not compressed): u24, little-endian | raw deflate
//
// A row index points into streams by offsets, each of which becomes a chunk's offset and one within its block.
#pragma once

#include <orc/Type.hh>
#include <string>
#include <vector>

#include "io/file_system.h"

namespace forager::formats {

namespace orc_messages {
class Stripe;
}

class OrcDeflater : public io::OutputStream {
 public:
  // `out` and `row` outlive the deflater.
  OrcDeflater(io::OutputStream& out, const orc::Type& row, size_t block_size);
  ~OrcDeflater() override;

  void Write(std::string_view bytes) override { plain_.append(bytes); }

  // Passes on the stripes so far. The bytes written must end with a footer and postscript, which are dropped.
  void WriteStripes();

  void Close() override;

  uint64_t Written() const { return written_; }

 private:
  struct Chunks {
    std::string bytes;
    std::vector<uint64_t> offsets;  // of each chunk, and then the size of `bytes`
  };
  struct Tail;

  Tail TakeTail();
  void WriteStripe(orc_messages::Stripe stripe);
  Chunks Compress(std::string_view plain) const;
  uint64_t Emit(std::string_view bytes);

  io::OutputStream& out_;
  const orc::Type& row_;
  size_t block_size_;
  std::string plain_;          // the library's bytes since the last call of WriteStripes()
  uint64_t plain_offset_ = 0;  // of those in its file
  std::vector<orc_messages::Stripe> stripes_;
  uint64_t written_ = 0;
};

}  // namespace forager::formats
