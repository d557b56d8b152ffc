// An ORC file's bytes and footer, as the library reads them.
#pragma once

#include <memory>
#include <optional>
#include <orc/OrcFile.hh>
#include <ostream>

#include "formats/columnar/planned_reads.h"

namespace forager::formats {

// For one thread.
class OrcSource : private orc::MemoryPool {
 public:
  // Reads the footer. Throws an Error for a file of another format. `file` outlives the source.
  OrcSource(io::FileSystem& files, const io::FileStatus& file);

  const orc::Reader& Reader() const { return *reader_; }

  // Whether dates are in the hybrid calendar, if the file says.
  std::optional<bool> IsHybrid() const;

  // Announces the reading of the `selected` columns of a stripe, which ORC numbers, and perhaps of its row indexes.
  void PlanStripe(size_t index, const std::vector<bool>& selected, bool with_indexes);

 private:
  // The library sizes its buffers by lengths in the file.
  char* malloc(uint64_t size) override;
  void free(char* memory) override;

  PlannedReads reads_;
  std::ostream warnings_{nullptr};  // drops them
  std::unique_ptr<orc::Reader> reader_;
};

}  // namespace forager::formats
