// Values of one type as another.
#pragma once

#include <functional>
#include <string>

#include "base/bytes.h"
#include "types/type.h"

namespace duckdb {
class Vector;
}

namespace forager::engine {

// Hears of a value that a conversion would change, with its text and the words for BadValue::problem.
using OnLoss = std::function<void(size_t row, std::string found, std::string problem)>;

// Whether Convert() takes this pair. Nested types convert part by part, if their shapes agree.
bool CanConvert(const Type& from, const Type& to);

// Converts flat vectors. With no `on_loss` the rules are CAST's: numbers wrap or lose their fraction, text is cut to
// length, and what has no such value gives NULL. With it, each of those gives NULL and is reported.
void Convert(duckdb::Vector& values, const Type& from, size_t count, duckdb::Vector& result, const Type& to,
             const OnLoss& on_loss);

// The low bits of `value` that fit an integer type, as Java's casts keep them.
Int128 WrapInteger(Int128 value, TypeKind kind);

}  // namespace forager::engine
