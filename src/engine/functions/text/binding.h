// What the functions of text share.
#pragma once

#include <initializer_list>

#include "base/error.h"
#include "engine/functions/function.h"
#include "engine/functions/kernels.h"

namespace forager::engine {

// Takes all the arguments, each cast to its kind. The last kind serves all that follow it.
std::vector<Scalar> ArgumentsAs(Call& call, std::initializer_list<TypeKind> kinds);

// A CHAR as a STRING with its padding, as a few functions of Hive see it. Other values stay as they are.
Scalar WithPadding(Scalar value);

inline int32_t IntAt(Vector& vector, size_t row) { return Elements<int32_t>(vector)[row]; }

inline std::optional<std::string_view> BytesOrNull(Vector& vector, size_t row) {
  return IsNull(vector, row) ? std::nullopt : std::optional(BytesAt(vector, row));
}

inline void StoreBytesOrNull(Vector& vector, size_t row, std::optional<std::string_view> bytes) {
  bytes ? StoreBytes(vector, row, *bytes) : SetNull(vector, row);
}

// Stores an ARRAY<STRING>.
void StoreTexts(Vector& lists, size_t row, std::span<const std::string_view> texts);

// The most that a function makes of a shorter text.
constexpr size_t kMostTextBytes = 128 << 20;

// Throws an Error past that limit.
void CheckTextSize(std::string_view function, size_t size);

// A function of one text, by write(text, result), which is as for Writing().
template <typename Write>
Scalar Rewriting(Call& call, const Type& type, Write write) {
  return Apply(call.name, type, AsTexts(call), Writing([write](Vectors in, size_t row, std::string& result) {
                 return write(BytesAt(in[0], row), result);
               }));
}

// A table function of a text and names, which makes one row with a STRING for each name. `fill` gets the STRUCT vector
// of those rows as its result.
Scalar TupleOfTexts(Call& call, Kernel fill);

}  // namespace forager::engine
