#include "connectors/files/snapshot.h"

#include <algorithm>
#include <unordered_map>
#include <utility>

#include "base/error.h"
#include "base/parallel.h"
#include "connectors/files/commit/recovery.h"
#include "connectors/files/listing.h"
#include "connectors/files/paths.h"

namespace forager::connectors::files {
namespace {

constexpr int kAttempts = 20;

bool SameNames(const std::vector<io::FileStatus>& a, const std::vector<io::FileStatus>& b) {
  return std::ranges::equal(a, b, {}, &io::FileStatus::path, &io::FileStatus::path);
}

}  // namespace

Snapshot::Snapshot(const Context& context, Table table, std::vector<Partition> partitions)
    : context_(context), table_(std::move(table)), partitions_(std::move(partitions)) {
  for (int attempt = 0; attempt < kAttempts; ++attempt) {
    root_time_ = RootTime();
    Settle(context_, table_, {});
    const Listing previous = std::exchange(listing_, List());
    // A commit that the last listing caught half made was over before this one began, so they would differ.
    if (RootTime() == root_time_ || std::ranges::equal(previous, listing_, SameNames)) return;
  }
  Fail("the files in {} changed each of the {} times that they were listed; try again when less is being written there",
       table_.storage.location, kAttempts);
}

void Snapshot::Verify() const {
  if (RootTime() == root_time_) return;
  std::unordered_map<std::string_view, const io::FileStatus*> read;
  for (const auto& files : listing_) {
    for (const io::FileStatus& file : files) read.emplace(file.path, &file);
  }
  for (const auto& files : List()) {
    for (const io::FileStatus& file : files) {
      const auto was = read.find(file.path);
      if (was == read.end() || (was->second->modified_ms == file.modified_ms && was->second->size == file.size))
        continue;
      Fail("{} was changed while it was being read; run the statement again", file.path);
    }
  }
}

int64_t Snapshot::RootTime() const {
  const auto status = io::FileSystemFor(table_.storage.location, context_.settings)->Status(table_.storage.location);
  return status ? status->modified_ms : 0;
}

Snapshot::Listing Snapshot::List() const {
  Listing listing(partitions_.size());
  ParallelFor(partitions_.size(), kParallelRequests, [&](size_t i) {
    const std::string& location = partitions_[i].storage.location;
    auto found = ListDataFiles(*io::FileSystemFor(location, context_.settings), location);
    if (!found) FailMissing(table_, partitions_[i]);
    listing[i] = std::move(*found);
  });
  return listing;
}

}  // namespace forager::connectors::files
