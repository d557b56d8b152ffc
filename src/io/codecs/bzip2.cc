#include <bzlib.h>

#include <new>
#include <stdexcept>

#include "io/codecs/coders.h"

namespace forager::io {
namespace {

constexpr int kLevel = 9;
constexpr size_t kLargestInput = 1 << 30;

// Calls `step` on `input`, with room at the end of `out`.
template <typename Step>
int Run(bz_stream& stream, std::string_view input, std::string& out, const Step& step) {
  const std::span<char> room = MakeRoom(out, input.size());
  stream.next_in = const_cast<char*>(input.data());
  stream.avail_in = input.size();
  stream.next_out = room.data();
  stream.avail_out = room.size();
  const int result = step(&stream);
  out.erase(out.size() - stream.avail_out);
  return result;
}

class Bzip2Compressor : public Compressor {
 public:
  ~Bzip2Compressor() override { BZ2_bzCompressEnd(&stream_); }

  void Add(std::string_view plain, bool last, std::string& out) override {
    if (stream_.state == nullptr && BZ2_bzCompressInit(&stream_, kLevel, 0, 0) != BZ_OK) throw std::bad_alloc();
    const auto step = [&](bz_stream* stream) { return BZ2_bzCompress(stream, last ? BZ_FINISH : BZ_RUN); };
    for (int result = BZ_RUN_OK; last ? result != BZ_STREAM_END : !plain.empty();) {
      result = Run(stream_, plain, out, step);
      if (result < 0) throw std::logic_error("BZ2_bzCompress failed");
      plain.remove_prefix(plain.size() - stream_.avail_in);
    }
    if (last) BZ2_bzCompressEnd(&stream_);
  }

 private:
  bz_stream stream_{};
};

class Bzip2Decompressor : public Decompressor {
 public:
  ~Bzip2Decompressor() override { BZ2_bzDecompressEnd(&stream_); }

  void Begin(Source& in) override {
    BZ2_bzDecompressEnd(&stream_);
    if (BZ2_bzDecompressInit(&stream_, 0, 0) != BZ_OK) throw std::bad_alloc();
    // Hadoop may leave out the first two bytes of "BZh".
    std::string nothing;
    if (in.Peek(1).starts_with('h')) Run(stream_, "BZ", nothing, BZ2_bzDecompress);
  }

  bool Continue(Source& in, std::string& out) override {
    const std::string_view stored = in.Peek(1).substr(0, kLargestInput);
    const size_t start = out.size();
    const int result = Run(stream_, stored, out, BZ2_bzDecompress);
    in.Skip(stored.size() - stream_.avail_in);
    if (result == BZ_STREAM_END) return false;
    if (result != BZ_OK) in.FailCorrupt();
    if (stored.empty() && out.size() == start) in.FailCutOff();
    return true;
  }

 private:
  bz_stream stream_{};
};

}  // namespace

std::unique_ptr<Compressor> MakeBzip2Compressor() { return std::make_unique<Bzip2Compressor>(); }
std::unique_ptr<Decompressor> MakeBzip2Decompressor() { return std::make_unique<Bzip2Decompressor>(); }

}  // namespace forager::io
