#pragma once

#include <string>

#include "io/file_system.h"

namespace forager::io {

class StringInput : public InputStream {
 public:
  explicit StringInput(std::string bytes) : bytes_(std::move(bytes)) {}

  size_t Read(std::span<char> buffer) override {
    const size_t count = bytes_.copy(buffer.data(), buffer.size(), offset_);
    offset_ += count;
    return count;
  }

 private:
  std::string bytes_;
  size_t offset_ = 0;
};

class StringOutput : public OutputStream {
 public:
  explicit StringOutput(std::string& bytes) : bytes_(bytes) {}

  void Write(std::string_view bytes) override { bytes_ += bytes; }
  void Close() override {}

 private:
  std::string& bytes_;
};

}  // namespace forager::io
