#include "formats/synced/cursor.h"

#include <algorithm>
#include <cstring>

#include "base/error.h"

namespace forager::formats {
namespace {

constexpr uint64_t kReadBytes = 128 << 10;
// Reading past fewer bytes is cheaper than a new request.
constexpr uint64_t kSeekBytes = 2 << 20;

}  // namespace

void FileCursor::Require(uint64_t size) const {
  if (size > Remaining()) {
    Fail("it needs {} bytes at byte {}, but only {} remain", static_cast<int64_t>(size), offset_, Remaining());
  }
}

std::string_view FileCursor::Take(uint64_t size) {
  if (size > ahead_.size()) {
    Require(size);
    Load(size);
  }
  const std::string_view taken = ahead_.substr(0, size);
  ahead_.remove_prefix(size);
  offset_ += size;
  return taken;
}

void FileCursor::Skip(uint64_t size) {
  Require(size);
  if (size > ahead_.size() + std::min(stream_left_, kSeekBytes)) {
    stream_.reset();
    stream_left_ = 0;
    ahead_ = {};
    offset_ += size;
    return;
  }
  while (size > 0) size -= Take(std::min<uint64_t>(size, Peek(1).size())).size();
}

int64_t FileCursor::VInt() {
  constexpr size_t kLongest = 9;
  ByteReader in(Peek(kLongest));
  const int64_t value = in.VInt();
  Take(ahead_.size() - in.Remaining());
  return value;
}

void FileCursor::Load(size_t size) {
  const uint64_t wanted = std::min(std::max<uint64_t>(size, kReadBytes), Remaining());
  size_t held = ahead_.size();
  if (held > 0) std::memmove(buffer_.data(), ahead_.data(), held);
  if (buffer_.size() < wanted) buffer_.resize(wanted);
  while (held < std::min<uint64_t>(size, wanted)) {
    if (stream_left_ == 0) {
      const uint64_t end = std::min(std::max(likely_end_, offset_ + wanted) + kReadBytes, file_.size);
      stream_left_ = end - offset_ - held;
      stream_ = files_.Open(file_.path, offset_ + held, stream_left_);
    }
    const size_t count = stream_->Read(std::span(buffer_).subspan(held, std::min(wanted - held, stream_left_)));
    held += count;
    stream_left_ -= count;
  }
  ahead_ = std::string_view(buffer_).substr(0, held);
}

}  // namespace forager::formats
