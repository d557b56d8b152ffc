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

// The DECIMAL type that holds an integer or DECIMAL. An integer literal takes just its own digits.
Type AsDecimal(const Scalar& value);

// The type of a result that may be either, as in CASE, array() and UNION. Throws an Error if there is none.
Type CommonType(const Type& a, const Type& b);

// Casts all to their common type, and returns it.
Type Unify(std::span<Scalar* const> values);

// Casts all to the type in which Hive compares them. Where the literals among them lose nothing by it, they take the
// type of the others instead, which leaves a column bare for pushdown.
void UnifyForComparison(std::span<Scalar> values);

}  // namespace forager::engine
