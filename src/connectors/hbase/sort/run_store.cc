#include "connectors/hbase/sort/run_store.h"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>

#include "base/text.h"
#include "connectors/hbase/sort/run_merger.h"

namespace forager::connectors {
namespace {

// However little memory there is, merging fewer would only multiply the levels.
constexpr size_t kFewestToMerge = 4;

// It has no name, so that its space is freed with its last run, or when the process dies.
std::shared_ptr<io::LocalFile> MakeSpillFile(SpillFolder& spill) {
  const std::string path = spill.Path() + "/rows-" + UniqueId();
  auto file = std::make_shared<io::LocalFile>(path, O_RDWR | O_CREAT | O_EXCL);
  unlink(path.c_str());
  return file;
}

}  // namespace

Run RunStore::Allocate(uint64_t size) {
  {
    const std::lock_guard lock(mutex_);
    if (resident_size_ + size <= limits_.resident) {
      resident_size_ += size;
      return {.size = size, .memory = Pages(size)};
    }
  }
  return AllocateOnDisk(size, 0);
}

Run RunStore::AllocateOnDisk(uint64_t size, size_t level) {
  const std::lock_guard lock(mutex_);
  if (level == levels_.size()) levels_.emplace_back();
  Level& place = levels_[level];
  if (!place.file) place.file = MakeSpillFile(spill_);
  return {.size = size, .file = place.file, .file_offset = std::exchange(place.file_size, place.file_size + size)};
}

void RunStore::Add(Run run) {
  if (!run.file) {
    const std::lock_guard lock(mutex_);
    resident_.push_back(std::move(run));
    return;
  }
  std::vector<Run> due = AddToLevel(std::move(run), 0);
  for (size_t level = 1; !due.empty(); ++level) due = AddToLevel(Merge(due, level), level);
}

std::vector<Run> RunStore::AddToLevel(Run run, size_t level) {
  const std::lock_guard lock(mutex_);
  Level& place = levels_[level];
  place.reader_memory += run.ReaderMemory();
  place.runs.push_back(std::move(run));
  if (place.reader_memory < limits_.merge || place.runs.size() < kFewestToMerge) return {};
  return std::exchange(place, {}).runs;
}

Run RunStore::Merge(std::span<const Run> runs, size_t level) {
  uint64_t size = 0;
  for (const Run& run : runs) size += run.size;
  RunWriter merged(AllocateOnDisk(size, level));
  for (RunMerger merger(runs, {}); merger.Front().Exists(); merger.Pop()) merged.Append(merger.Front());
  return merged.Finish();
}

std::vector<Run> RunStore::TakeAll() {
  const std::lock_guard lock(mutex_);
  for (Level& level : levels_) std::ranges::move(level.runs, std::back_inserter(resident_));
  levels_.clear();
  return std::exchange(resident_, {});
}

}  // namespace forager::connectors
