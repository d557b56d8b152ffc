// The ORC files of a transactional table hold events, each of which inserts or deletes one row:
//
//   STRUCT<operation: INT, originalTransaction: BIGINT, bucket: INT, rowId: BIGINT,   what happened, and to which row
//          currentTransaction: BIGINT,                                                the write that did it
//          row: STRUCT<the table's columns>>                                          NULL for a delete
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <span>

#include "formats/columnar/indexed_file.h"

namespace forager::formats {

enum class Operation { kInsert, kUpdate, kDelete };

// Of a batch of events. They point into the reader's buffers.
struct EventIds {
  std::span<const int64_t> writes;  // originalTransaction
  std::span<const int64_t> buckets;
  std::span<const int64_t> rows;
  std::span<const int64_t> writers;  // currentTransaction
};

// What the ORC format's Read() gives. Open() refuses a file of events.
class OrcFile : public IndexedFile {
 public:
  using IndexedFile::IndexedFile;

  // Reads the events' rows. Each batch sets `ids`, unless that is null.
  virtual std::unique_ptr<BatchReader> OpenEvents(uint64_t begin, uint64_t end, EventIds* ids) = 0;
};

// Passes the ids of all events to `take`, batch by batch.
void ReadEventIds(io::FileSystem& files, const io::FileStatus& file, const std::function<void(const EventIds&)>& take);

// These read only the footer.
Operation HighestOperation(io::FileSystem& files, const io::FileStatus& file);
bool HasAcidVersion(io::FileSystem& files, const io::FileStatus& file);  // which Hive 3 and later record
int64_t CountOrcRows(io::FileSystem& files, const io::FileStatus& file);

}  // namespace forager::formats
