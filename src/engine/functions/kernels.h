// What kernels are written with.
#pragma once

#include <algorithm>
#include <optional>

#include "engine/plan/scalar.h"
#include "types/vectors.h"

namespace forager::engine {

using Vectors = std::span<Vector>;

inline std::string_view BytesAt(Vector& vector, size_t row) { return View(Elements<duckdb::string_t>(vector)[row]); }
inline duckdb::list_entry_t& ListAt(Vector& vector, size_t row) { return Elements<duckdb::list_entry_t>(vector)[row]; }

// Of a FLOAT or DOUBLE vector.
inline double LoadFloating(Vector& vector, size_t row) {
  return vector.GetType().id() == duckdb::LogicalTypeId::FLOAT ? Elements<float>(vector)[row]
                                                               : Elements<double>(vector)[row];
}

inline void StoreFloating(Vector& vector, size_t row, double value) {
  if (vector.GetType().id() == duckdb::LogicalTypeId::FLOAT) {
    Elements<float>(vector)[row] = static_cast<float>(value);
  } else {
    Elements<double>(vector)[row] = value;
  }
}

inline void StoreBytes(Vector& vector, size_t row, std::string_view bytes) {
  Elements<duckdb::string_t>(vector)[row] = Keep(vector, bytes);
}

// For bytes that lie in an argument.
inline void StoreBorrowed(Vector& vector, size_t row, std::string_view bytes) {
  Elements<duckdb::string_t>(vector)[row] = Borrow(bytes);
}

inline void StoreOrNull(Vector& vector, size_t row, std::optional<Int128> value) {
  value ? StoreInteger(vector, row, *value) : SetNull(vector, row);
}

std::optional<Constant> LoadConstant(Vector& vector, size_t row);
void StoreConstant(Vector& vector, size_t row, const std::optional<Constant>& value);

// Stands for NULL among the rows that Gather() takes.
constexpr size_t kNoRow = SIZE_MAX;

// Copies the elements of `from` at `rows` to `to`, from its element `first` on.
void Gather(Vector& from, std::span<const size_t> rows, Vector& to, size_t first = 0);

// Whether two elements of one primitive type, neither of them NULL, are equal.
bool ElementsEqual(Vector& a, size_t a_row, Vector& b, size_t b_row);

// Drops the entries of one map that have a NULL key, and those whose key comes again later.
void SettleMapKeys(Vector& maps, size_t row);

// A kernel that gives NULL where an argument is NULL, and calls compute(arguments, row, result) elsewhere.
template <typename Compute>
Kernel RowByRow(Compute compute) {
  return [compute = std::move(compute)](Vectors arguments, size_t count, Vector& result) {
    for (size_t row = 0; row < count; ++row) {
      if (std::ranges::any_of(arguments, [row](Vector& argument) { return IsNull(argument, row); })) {
        SetNull(result, row);
      } else {
        compute(arguments, row, result);
      }
    }
  };
}

// A kernel for write(arguments, row, text), which appends the result to an empty string. If it returns a bool, false
// makes the result NULL.
template <typename Write>
Kernel Writing(const Write& write) {
  return RowByRow([write](Vectors in, size_t row, Vector& out) {
    thread_local std::string text;
    text.clear();
    if constexpr (std::is_void_v<decltype(write(in, row, text))>) {
      write(in, row, text);
    } else if (!write(in, row, text)) {
      return SetNull(out, row);
    }
    StoreBytes(out, row, text);
  });
}

}  // namespace forager::engine
