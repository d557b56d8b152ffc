// What the files connector asks of a file format.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "io/file_system.h"
#include "types/batch.h"
#include "types/predicate.h"
#include "types/table.h"

namespace forager::formats {

struct ReadRequest {
  std::vector<size_t> columns;  // of the table's, rising; there may be none
  Predicate predicate;          // on those columns only
};

// One file to read. It is made without I/O. What its ranges share, such as a header or footer, is read once, on first
// use. Thread-safe; it outlives its readers.
class FileReader {
 public:
  virtual ~FileReader() = default;

  virtual bool Splittable() const = 0;

  // Reads the rows that belong to the bytes from `begin` up to `end`. Ranges that tile the file give each row once.
  // The batch may have further columns after those asked for, which the reader leaves alone.
  virtual std::unique_ptr<BatchReader> Open(uint64_t begin, uint64_t end) = 0;

  // "line 7", for the row at `position` of the range that starts at `begin`.
  virtual std::string Describe(uint64_t begin, uint64_t position) = 0;
};

class FileWriter {
 public:
  virtual ~FileWriter() = default;

  // `rows` starts with the table's columns; any further ones are ignored. Throws RefusedRow, and has then written none
  // of them.
  virtual void Write(duckdb::DataChunk& rows) = 0;

  // About how large the file would be if it ended now.
  virtual uint64_t Size() const = 0;

  // Ends the file, closes the stream and returns the file's size.
  virtual uint64_t Close() = 0;
};

// A format, set up for one table's columns and properties. Thread-safe; it outlives its readers and writers.
class FileFormat {
 public:
  virtual ~FileFormat() = default;

  // `files` and `request` outlive the reader.
  virtual std::unique_ptr<FileReader> Read(io::FileSystem& files, const io::FileStatus& file,
                                           const ReadRequest& request) const = 0;

  // The writer holds about `memory` bytes at most.
  virtual std::unique_ptr<FileWriter> Write(std::unique_ptr<io::OutputStream> out, uint64_t memory) const = 0;

  // What the names of written files must end with, such as ".gz". Often empty.
  virtual std::string Extension() const = 0;

  // Of the visible files `found` under `location`, those that hold the table's rows.
  virtual std::vector<io::FileStatus> Choose(io::FileSystem& /*files*/, const std::string& /*location*/,
                                             std::vector<io::FileStatus> found) const {
    return found;
  }

  // A file's row as a STRUCT, if the format records it.
  virtual std::optional<Type> StoredRow(io::FileSystem& /*files*/, const io::FileStatus& /*file*/) const {
    return std::nullopt;
  }

  // What the user should know, once all the files of a scan have been read.
  virtual std::vector<std::string> Remarks() const { return {}; }
};

// What a format is made from.
struct FormatOptions {
  std::vector<Column> columns;  // without partition columns
  std::string serde;            // as Storage::serde
  Settings properties;          // the SerDe's, overridden by the table's
  Settings settings;            // the run's
};

}  // namespace forager::formats
