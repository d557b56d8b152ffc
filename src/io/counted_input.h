#pragma once

#include <atomic>

#include "io/file_system.h"

namespace forager::io {

// Adds the bytes that it gives to `count`, which outlives it.
class CountedInput : public InputStream {
 public:
  CountedInput(std::unique_ptr<InputStream> in, std::atomic<uint64_t>& count) : in_(std::move(in)), count_(count) {}

  size_t Read(std::span<char> buffer) override {
    const size_t size = in_->Read(buffer);
    count_ += size;
    return size;
  }

 private:
  std::unique_ptr<InputStream> in_;
  std::atomic<uint64_t>& count_;
};

}  // namespace forager::io
