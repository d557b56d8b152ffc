// What aggregate and window functions are bound with.
#pragma once

#include "engine/functions/function.h"
#include "engine/plan/aggregator.h"

namespace forager::engine {

constexpr Function::Kind kAggregate = Function::Kind::kAggregate;

// DuckDB's function of that name, on the call's arguments and over its window if it has one.
Scalar Native(std::string name, Type type, const Call& call);

// The same for one of ours, whose accumulators get the first `given` arguments. They hold the others already.
Scalar Accumulated(Type type, const Call& call, size_t given, Aggregator aggregator);

// Whether Hive's optimiser would rewrite the call in terms of sums and counts.
inline bool IsOptimized(const Call& call) { return !call.window && call.circumstances->optimized; }

// The argument as a DOUBLE. Throws an Error unless it is a number, text or a TIMESTAMP.
Scalar AsMeasure(const Call& call, size_t index);

// Throws an Error unless that argument is a constant whole number of at least `least`.
int32_t ConstantCount(const Call& call, size_t index, int least);

// The items of an argument that is a constant ARRAY, or that is one constant, as values of type `item`.
std::vector<std::optional<Constant>> ConstantItems(const Call& call, size_t index, const Type& item);

}  // namespace forager::engine
