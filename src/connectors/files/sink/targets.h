#pragma once

#include <map>
#include <mutex>

#include "connectors/files/partitions.h"
#include "connectors/files/sink/rolling_file.h"
#include "connectors/files/storage.h"

namespace forager::connectors::files {

// The partitions that a statement writes to. One that exists keeps its location and its format.
class Targets {
 public:
  // The first two outlive it.
  Targets(const Context& context, const Table& table, const WriteRequest& request);

  // `values` are canonical. Thread-safe, and the result stays where it is.
  const Target& For(const PartitionValues& values);

  // Not while For() may be called.
  const std::map<PartitionValues, Target>& All() const { return targets_; }

 private:
  const Table& table_;
  size_t limit_;
  std::map<PartitionValues, Partition> existing_;
  std::mutex mutex_;  // guards the three below
  std::function<Partition(const Partition&)> complete_;
  FormatCache formats_;
  std::map<PartitionValues, Target> targets_;
};

}  // namespace forager::connectors::files
