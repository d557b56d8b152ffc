// A Parquet file's bytes and footer, as the library reads them.
#pragma once

#include <arrow/memory_pool.h>
#include <parquet/file_reader.h>

#include <memory>

#include "formats/columnar/planned_reads.h"

namespace forager::formats {

// For one thread.
class ParquetSource {
 public:
  // Reads the footer. Throws an Error for a file of another format. `file` outlives the source.
  ParquetSource(io::FileSystem& files, const io::FileStatus& file);

  parquet::ParquetFileReader& Reader() { return *reader_; }
  PlannedReads& Reads() { return reads_; }

 private:
  PlannedReads reads_;
  arrow::ProxyMemoryPool counted_;
  arrow::CappedMemoryPool pool_;  // the library sizes its buffers by lengths in the file
  std::unique_ptr<parquet::ParquetFileReader> reader_;
};

}  // namespace forager::formats
