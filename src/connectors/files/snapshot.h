// Listing a table's files while other runs may change them.
#pragma once

#include <span>
#include <vector>

#include "base/context.h"
#include "io/file_system.h"
#include "types/table.h"

namespace forager::connectors::files {

// The files of some partitions as they were at one moment, with no commit half made. It rests on this: a commit begins
// and ends by changing an entry of the table's folder, and so that folder's time.
class Snapshot {
 public:
  // A table with no partition columns has one partition, with no values. A missing location is an Error.
  Snapshot(const Context& context, Table table, std::vector<Partition> partitions);

  std::span<const io::FileStatus> FilesOf(size_t partition) const { return listing_[partition]; }

  // Throws an Error if a file has since given way to another of its name, so that a reader may have got parts of both.
  void Verify() const;

 private:
  using Listing = std::vector<std::vector<io::FileStatus>>;

  int64_t RootTime() const;
  Listing List() const;

  const Context& context_;
  Table table_;
  std::vector<Partition> partitions_;
  int64_t root_time_ = 0;
  Listing listing_;
};

}  // namespace forager::connectors::files
