#pragma once

#include <sys/mman.h>

#include <new>
#include <span>
#include <utility>

namespace forager::connectors {

// Memory straight from the system: taken only when touched, in huge pages if possible, and given back at once.
class Pages {
 public:
  Pages() = default;

  explicit Pages(size_t size) {
    void* const start = mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (start == MAP_FAILED) throw std::bad_alloc();
    madvise(start, size, MADV_HUGEPAGE);
    bytes_ = {static_cast<char*>(start), size};
  }

  Pages(Pages&& other) noexcept : bytes_(std::exchange(other.bytes_, {})) {}

  Pages& operator=(Pages&& other) noexcept {
    std::swap(bytes_, other.bytes_);
    return *this;
  }

  ~Pages() {
    if (!bytes_.empty()) munmap(bytes_.data(), bytes_.size());
  }

  std::span<char> Bytes() const { return bytes_; }

 private:
  std::span<char> bytes_;
};

}  // namespace forager::connectors
