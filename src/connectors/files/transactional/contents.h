// The files of a transactional table that a statement reads.
#pragma once

#include <span>
#include <vector>

#include "base/context.h"
#include "connectors/files/transactional/committed.h"
#include "io/file_system.h"

namespace forager::connectors::files::transactional {

// What a delete names a row by.
struct RowId {
  int64_t write = 0;
  int64_t bucket = 0;  // with the statement's number, as Hive packs the two
  int64_t row = 0;

  auto operator<=>(const RowId&) const = default;
};

struct DataFile {
  io::FileStatus status;    // of a file that is still being streamed into: with the size of its complete part
  bool has_events = false;  // otherwise it holds plain rows, all of them committed
  bool all_committed = true;
  RowId first_row;  // of plain rows, where the partition has deletes
};

// Of one partition.
struct Contents {
  std::vector<DataFile> rows;
  std::vector<DataFile> deletes;
};

// A table with no partition columns has one partition, with no values. Throws an Error rather than overlook a file
// that the cleaner removes meanwhile.
std::vector<Contents> ListContents(const Context& context, const Table& table, std::span<const Partition> partitions,
                                   const Committed& committed);

// Rethrows the Error being handled. If it came of `path` being gone, it says so.
[[noreturn]] void RethrowIfCleaned(io::FileSystem& files, const std::string& path);

}  // namespace forager::connectors::files::transactional
