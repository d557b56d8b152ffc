#pragma once

#include <deque>
#include <mutex>
#include <vector>

#include "base/context.h"
#include "connectors/hbase/sort/run.h"

namespace forager::connectors {

// Keeps runs in memory while they fit, and on disk after that. When reading the spilled runs all at once would take too
// much memory, it merges them into one of the next level. Thread-safe.
class RunStore {
 public:
  struct Limits {
    uint64_t resident = 0;  // for runs
    uint64_t merge = 0;     // for the readers of one level
  };

  RunStore(Limits limits, SpillFolder& spill) : limits_(limits), spill_(spill) {}

  // An empty run with room for `size` bytes.
  Run Allocate(uint64_t size);
  void Add(Run run);

  std::vector<Run> TakeAll();

 private:
  struct Level {
    std::vector<Run> runs;
    size_t reader_memory = 0;
    std::shared_ptr<io::LocalFile> file;  // that new runs go to
    uint64_t file_size = 0;
  };

  Run AllocateOnDisk(uint64_t size, size_t level);
  // Returns the level's runs if they are now due to be merged.
  std::vector<Run> AddToLevel(Run run, size_t level);
  Run Merge(std::span<const Run> runs, size_t level);

  Limits limits_;
  SpillFolder& spill_;
  std::mutex mutex_;
  std::vector<Run> resident_;
  uint64_t resident_size_ = 0;
  std::deque<Level> levels_;
};

}  // namespace forager::connectors
