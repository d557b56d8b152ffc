// What the bytes of some HBase cells are likely to stand for.
#pragma once

#include <string>
#include <string_view>

#include "types/type.h"

namespace forager::infer {

class CellShape {
 public:
  struct Guess {
    Type type;
    bool binary = false;
    std::string remark;
  };

  void Add(std::string_view cell);

  uint64_t Count() const { return count_; }
  Guess Conclude() const;

 private:
  // What every cell so far that is not empty could be.
  enum Reading : uint32_t {
    kText = 1,
    kInteger = 2,
    kReal = 4,
    kBoolean = 8,
    kDate = 16,
    kTimestamp = 32,
    kRawBoolean = 64,
    kRawShort = 128,
    kRawInt = 256,
    kRawLong = 512,
    kRawDouble = 1024,
    kRawFloat = 2048,
  };

  static uint32_t TextReadings(std::string_view cell);
  static uint32_t RawReadings(std::string_view cell);

  uint32_t readings_ = UINT32_MAX;
  uint64_t count_ = 0;
  uint64_t filled_ = 0;
  uint64_t raw_ = 0;  // cells that are not text
};

}  // namespace forager::infer
