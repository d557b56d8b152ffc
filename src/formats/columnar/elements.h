// Loops over the elements of flat vectors, which choose the element type once.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <type_traits>
#include <vector>

#include "base/error.h"
#include "types/nested.h"
#include "types/scalars.h"

namespace forager::formats {

// Elements of a vector, in the order in which they are written. The items of a list vector lie in no order.
using Indexes = std::span<const uint32_t>;

// 0, 1, 2... for a batch of `count` rows.
Indexes AllRows(size_t count);

// The items of the lists or maps at `indexes`.
std::vector<uint32_t> ItemsOf(Vector& list, Indexes indexes);

inline Int128 Widen(Int128 value) { return value; }
inline Int128 Widen(duckdb::hugeint_t value) { return ToInt128(value); }
template <std::integral T>
Int128 Widen(T value) {
  return value;
}

// Calls `action` with the elements of a vector of any integer form.
template <typename Action>
void WithIntegers(Vector& vector, Action&& action) {
  switch (vector.GetType().InternalType()) {
    case duckdb::PhysicalType::BOOL:
    case duckdb::PhysicalType::INT8:
      return action(Elements<int8_t>(vector));
    case duckdb::PhysicalType::INT16:
      return action(Elements<int16_t>(vector));
    case duckdb::PhysicalType::INT32:
      return action(Elements<int32_t>(vector));
    case duckdb::PhysicalType::INT64:
      return action(Elements<int64_t>(vector));
    default:
      return action(Elements<duckdb::hugeint_t>(vector));
  }
}

// Calls `action` with each index below `count` whose element is not NULL. The action may make that element NULL.
template <typename Action>
void ForEachPresent(Vector& vector, size_t count, Action&& action) {
  const auto& validity = duckdb::FlatVector::Validity(vector);
  for (size_t i = 0; i < count; ++i) {
    if (validity.RowIsValid(i)) action(i);
  }
}

// Sets each element that is not NULL, in order, to `value_at(index)`.
template <typename T, typename ValueAt>
void FillPresent(Vector& out, size_t count, ValueAt&& value_at) {
  T* elements = Elements<T>(out);
  ForEachPresent(out, count, [&](size_t i) { elements[i] = value_at(i); });
}

// The same for any integer form. The values must fit.
template <typename ValueAt>
void FillIntegers(Vector& out, size_t count, ValueAt&& value_at) {
  WithIntegers(out, [&]<typename T>(T*) {
    FillPresent<T>(out, count, [&](size_t i) {
      if constexpr (std::is_integral_v<T>) {
        return static_cast<T>(value_at(i));
      } else {
        return ToHugeInt(value_at(i));
      }
    });
  });
}

// The same for unscaled values from a file that declares them to be of `type`.
template <typename ValueAt>
void FillDecimals(Vector& out, const Type& type, size_t count, ValueAt&& value_at) {
  const Int128 limit = PowerOfTen(type.precision);
  FillIntegers(out, count, [&](size_t i) {
    const Int128 value = value_at(i);
    if (value >= limit || value <= -limit) Fail("a value has more digits than its type, {}", type.Name());
    return value;
  });
}

}  // namespace forager::formats
