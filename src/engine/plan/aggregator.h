// An aggregate function of our own.
#pragma once

#include <functional>
#include <memory>
#include <span>

namespace duckdb {
class Vector;
}

namespace forager::engine {

// What is known of one group so far. For one thread at a time.
class Accumulator {
 public:
  virtual ~Accumulator() = default;

  // The arguments are flat, and last only for the call. None is NULL at `row`: such rows are passed over.
  virtual void Add(std::span<duckdb::Vector> arguments, size_t row) = 0;

  // `other` is of the same class.
  virtual void Merge(const Accumulator& other) = 0;

  virtual void Finish(duckdb::Vector& result, size_t row) = 0;
};

struct Aggregator {
  std::function<std::unique_ptr<Accumulator>()> start;
  // The analyser adds a last argument: bytes that rise in the order in which the rows come.
  bool takes_rank = false;
};

}  // namespace forager::engine
