// Hive's rules for which type values take when they meet.
#pragma once

#include <span>

#include "engine/plan/scalar.h"

namespace forager::engine {

// CAST. Throws an Error if there is no such conversion.
Scalar Cast(Scalar value, const Type& type);

// The value as a STRING, for a function of text. Throws an Error for a nested value.
Scalar AsText(Scalar value);

// The value as a BOOLEAN. Throws an Error unless it is one, or a bare NULL.
Scalar AsCondition(Scalar value);

// The DECIMAL type that holds an integer or DECIMAL. A literal takes just its own digits.
Type AsDecimal(const Scalar& value);

// The number in `text`, with its digits but for zeros at either end. Nothing if it has over 38 before the point.
std::optional<Scalar> DecimalLiteral(std::string_view text);

// The type of a result that may be either, as in CASE, array() and UNION. Throws an Error if there is none.
Type CommonType(const Type& a, const Type& b);

// Casts all to their common type, and returns it.
Type Unify(std::span<Scalar* const> values);

// The type in which Hive compares the two. Throws an Error if there is none.
Type ComparisonType(const Type& a, const Type& b);

// Gives all one type, in which they compare as they would in `type`. Where the literals among them lose nothing by it,
// that is the type of the other one, which leaves a column bare for pushdown. The values are good only for comparing.
void CastForComparison(std::span<Scalar> values, const Type& type);

// The same, for their ComparisonType().
void UnifyForComparison(std::span<Scalar> values);

}  // namespace forager::engine
