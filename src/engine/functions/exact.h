// Conversions that report what they cannot convert, where CAST and Hive's functions give NULL or a changed value.
#pragma once

#include "engine/plan/scalar.h"
#include "types/batch.h"

namespace forager::engine {

// Hears of a value, with the origin of its row if that has one. Called from many threads at once.
using OnBadValue = std::function<void(std::optional<int64_t> origin, BadValue value)>;

// `origin` is the row's, or NULL. There must be such a conversion.
Scalar ExactCast(Scalar value, const Type& type, Scalar origin, OnBadValue on_bad);

// `result`, which was computed from `input`. Where it is NULL and the input is neither NULL nor empty, that is bad.
Scalar ExactResult(Scalar result, Scalar input, Scalar origin, std::string problem, OnBadValue on_bad);

}  // namespace forager::engine
