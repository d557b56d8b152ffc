// An encoding turns a column of values into cells of bytes and back. It knows nothing of what holds the cells.
#pragma once

#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace duckdb {
class Vector;
}

namespace forager::formats {

// An absent cell has no data pointer, and differs from an empty one.
inline bool IsAbsent(std::string_view cell) { return cell.data() == nullptr; }

// Hears of a cell that does not decode, with the words for BadValue::problem.
using OnBadCell = std::function<void(size_t index, std::string problem)>;

// Decodes one column. For one thread.
class Decoder {
 public:
  virtual ~Decoder() = default;

  // Sets the first elements of `out`, which has room for them and is all valid. Absent and bad cells give NULL; a bad
  // part of a nested value is NULL and leaves the rest. Strings may point into the cells.
  virtual void Decode(std::span<const std::string_view> cells, duckdb::Vector& out, const OnBadCell& on_bad) = 0;
};

// Encodes one column. For one thread.
class Encoder {
 public:
  virtual ~Encoder() = default;

  // One cell for each of the first `count` values, and an absent one for NULL. The cells point into `values` or into
  // the encoder, until its next call. Throws RefusedRow, with the index, for a value that would not read back the same.
  virtual std::span<const std::string_view> Encode(duckdb::Vector& values, size_t count) = 0;
};

}  // namespace forager::formats
