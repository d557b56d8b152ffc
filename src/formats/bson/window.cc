#include "formats/bson/window.h"

#include "base/cancel.h"
#include "base/text.h"
#include "formats/bson/value.h"
#include "formats/synced/cursor.h"
#include "io/counted_input.h"

namespace forager::formats::bson {
namespace {

constexpr size_t kConvincingRun = 1 << 20;

class PlainWindow : public Window {
 public:
  PlainWindow(io::FileSystem& files, const io::FileStatus& file, uint64_t begin, uint64_t end)
      : cursor_(files, file, begin, end + 2 * kConvincingRun) {}

  std::string_view Peek(size_t size) override { return cursor_.Peek(size); }
  void Skip(size_t size) override { cursor_.Take(size); }
  uint64_t Offset() const override { return cursor_.Offset(); }
  uint64_t StoredOffset() const override { return cursor_.Offset(); }

 private:
  FileCursor cursor_;
};

class CompressedWindow : public Window {
 public:
  CompressedWindow(io::FileSystem& files, const io::FileStatus& file, io::Codec codec)
      : in_(io::Decompressing(codec,
                              std::make_unique<io::CountedInput>(files.Open(file.path, 0, file.size), stored_))) {}

  std::string_view Peek(size_t size) override {
    constexpr size_t kReadBytes = 256 << 10;
    if (ahead_.size() >= size || ended_) return ahead_;
    const size_t held = ahead_.size();
    if (held > 0) std::memmove(buffer_.data(), ahead_.data(), held);
    buffer_.resize(std::max({buffer_.size(), size, kReadBytes}));
    ahead_ = {buffer_.data(), held + in_->Read(std::span(buffer_).subspan(held))};
    ended_ = ahead_.size() < buffer_.size();
    return ahead_;
  }

  void Skip(size_t size) override {
    ahead_.remove_prefix(size);
    offset_ += size;
  }

  uint64_t Offset() const override { return offset_; }
  uint64_t StoredOffset() const override { return stored_; }

 private:
  std::atomic<uint64_t> stored_ = 0;
  std::unique_ptr<io::InputStream> in_;
  std::string buffer_;
  std::string_view ahead_;
  uint64_t offset_ = 0;
  bool ended_ = false;
};

enum class Verdict { kYes, kNo, kNeedsMore };

// Looks only at the top-level fields of the document that `bytes` may start with, and gives its size.
Verdict CheckDocument(std::string_view bytes, size_t& size) {
  if (bytes.size() < kSmallestDocument) return Verdict::kNeedsMore;
  size = Load<uint32_t>(bytes.data());
  if (size < kSmallestDocument || size > kLargestStoredDocument) return Verdict::kNo;
  for (size_t at = 4; at < size;) {
    if (at >= bytes.size()) return Verdict::kNeedsMore;
    const auto tag = static_cast<Tag>(bytes[at]);
    if (bytes[at] == '\0') return at + 1 == size ? Verdict::kYes : Verdict::kNo;
    if (ValueSize(tag, {}) == kNoSize) return Verdict::kNo;
    at = bytes.find('\0', at) + 1;
    if (at == 0) return bytes.size() < size ? Verdict::kNeedsMore : Verdict::kNo;
    at += std::min(ValueSize(tag, bytes.substr(at)), size);
  }
  return Verdict::kNo;
}

// `whole`: the file ends with `bytes`.
Verdict CheckRun(std::string_view bytes, bool whole) {
  for (size_t at = 0, size = 0; at < kConvincingRun && !(whole && at == bytes.size()); at += size) {
    const Verdict verdict = CheckDocument(bytes.substr(at), size);
    if (verdict != Verdict::kYes) return whole ? Verdict::kNo : verdict;
  }
  return Verdict::kYes;
}

}  // namespace

std::unique_ptr<Window> OpenWindow(io::FileSystem& files, const io::FileStatus& file, io::Codec codec, uint64_t begin,
                                   uint64_t end) {
  if (codec != io::Codec::kNone) return std::make_unique<CompressedWindow>(files, file, codec);
  return std::make_unique<PlainWindow>(files, file, begin, end);
}

std::string_view PeekDocument(Window& window) {
  const std::string_view head = window.Peek(4);
  if (head.size() < 4) Fail("the file ends after {} of it", Counted(head.size(), "byte"));
  const auto size = Load<int32_t>(head.data());
  if (size < int32_t{kSmallestDocument} || size > int32_t{kLargestStoredDocument}) {
    Fail("it claims {} bytes, and a document has from 5 bytes to 16 MB", size);
  }
  const std::string_view bytes = window.Peek(size).substr(0, size);
  if (std::ssize(bytes) < size)
    Fail("it has {}, but the file ends after {}", Counted(size, "byte"), WithCommas(bytes.size()));
  return bytes;
}

size_t FindDocumentStart(Window& window) {
  size_t asked = kConvincingRun + (64 << 10);
  std::string_view bytes = window.Peek(asked);
  for (size_t start = 0; start <= kLargestStoredDocument;) {
    if (start % 4096 == 0) CheckCancelled();
    const Verdict verdict = CheckRun(bytes.substr(start), /*whole=*/bytes.size() < asked);
    if (verdict == Verdict::kYes) return start;
    if (verdict == Verdict::kNo) {
      ++start;
    } else {
      bytes = window.Peek(asked = 2 * bytes.size());
    }
  }
  Fail("no document starts within 16 MB of it");
}

}  // namespace forager::formats::bson
