#include "formats/lines/text_source.h"

#include <algorithm>
#include <atomic>
#include <future>

#include "base/error.h"
#include "formats/sniff.h"
#include "io/codec.h"
#include "io/counted_input.h"

namespace forager::formats {
namespace {

// Reads a file in ever larger requests.
class PlainSource : public TextSource {
 public:
  PlainSource(io::FileSystem& files, const io::FileStatus& file, uint64_t begin, uint64_t likely_end)
      : files_(files), file_(file), offset_(begin), request_end_(begin), likely_end_(std::min(likely_end, file.size)) {}

  size_t Read(std::span<char> buffer) override {
    if (offset_ >= file_.size) return 0;
    if (offset_ == request_end_) {
      request_end_ = std::min(std::max(offset_, likely_end_) + overrun_, file_.size);
      overrun_ *= 4;
      stream_ = files_.Open(file_.path, offset_, request_end_ - offset_);
    }
    const size_t count = stream_->Read(buffer.first(std::min(buffer.size(), request_end_ - offset_)));
    offset_ += count;
    return count;
  }

  uint64_t StoredOffset() const override { return offset_; }

 private:
  io::FileSystem& files_;
  const io::FileStatus& file_;
  uint64_t offset_;
  uint64_t request_end_;
  uint64_t likely_end_;
  uint64_t overrun_ = 16 << 10;
  std::unique_ptr<io::InputStream> stream_;
};

// Decodes the next block while the caller parses the last.
class CompressedSource : public TextSource {
 public:
  CompressedSource(io::FileSystem& files, const io::FileStatus& file, io::Codec codec)
      : files_(files),
        file_(file),
        codec_(codec),
        stream_(
            io::Decompressing(codec, std::make_unique<io::CountedInput>(files.Open(file.path, 0, file.size), stored_))),
        next_(std::async(std::launch::deferred, [this] { return Decode(); })) {}

  size_t Read(std::span<char> buffer) override {
    if (rest_.empty() && next_.valid()) {
      const size_t size = next_.get();
      std::swap(block_, next_block_);
      rest_ = {block_.get(), size};
      if (size == kBlock) next_ = std::async(std::launch::async, [this] { return Decode(); });
    }
    const size_t count = rest_.copy(buffer.data(), buffer.size());
    rest_.remove_prefix(count);
    return count;
  }

  uint64_t StoredOffset() const override { return stored_; }

 private:
  static constexpr size_t kBlock = 4 << 20;

  size_t Decode() {
    try {
      return stream_->Read({next_block_.get(), kBlock});
    } catch (const Error& error) {
      const auto found = SniffFormat(files_.ReadRange(file_.path, 0, std::min<uint64_t>(file_.size, kSniffBytes)));
      if (found && !found->ends_with(io::CodecExtension(codec_))) Fail("{} is {}", file_.path, *found);
      Fail("{}: {}", file_.path, error.what());
    }
  }

  io::FileSystem& files_;
  const io::FileStatus& file_;
  io::Codec codec_;
  std::atomic<uint64_t> stored_ = 0;
  std::unique_ptr<io::InputStream> stream_;
  std::unique_ptr<char[]> block_ = std::make_unique_for_overwrite<char[]>(kBlock);
  std::unique_ptr<char[]> next_block_ = std::make_unique_for_overwrite<char[]>(kBlock);
  std::string_view rest_;     // of block_
  std::future<size_t> next_;  // last, as its destructor waits for the thread
};

}  // namespace

std::unique_ptr<TextSource> OpenText(io::FileSystem& files, const io::FileStatus& file, uint64_t begin,
                                     uint64_t likely_end) {
  const io::Codec codec = io::CodecOfFile(file.path);
  if (codec == io::Codec::kNone) return std::make_unique<PlainSource>(files, file, begin, likely_end);
  return std::make_unique<CompressedSource>(files, file, codec);
}

}  // namespace forager::formats
