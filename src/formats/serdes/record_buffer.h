#pragma once

#include <string>
#include <vector>

#include "formats/serdes/row_serde.h"

namespace forager::formats {

// Builds Records.
class RecordBuffer {
 public:
  void Clear() {
    bytes_.clear();
    starts_.resize(1);
  }

  // Append a record to this, and then end it.
  std::string& Bytes() { return bytes_; }

  void EndRecord() {
    bytes_.push_back('\n');
    starts_.push_back(bytes_.size());
  }

  Records View() const { return {bytes_, starts_}; }

 private:
  std::string bytes_;
  std::vector<size_t> starts_{0};
};

}  // namespace forager::formats
