#pragma once

#include <orc/Reader.hh>

#include "formats/columnar/projection.h"

namespace forager::formats {

// Reads the statistics of one file, leaving out those that its writer is known to get wrong.
class OrcStatistics {
 public:
  // `row` is the type whose fields are the table's columns.
  OrcStatistics(const orc::Reader& reader, const orc::Type& row, bool hybrid)
      : reader_(reader), row_(row), hybrid_(hybrid) {}

  // Summarizes `rows` rows, whose statistics `of_column` gives by ORC's column number, or as null.
  Summarize For(uint64_t rows, std::function<const orc::ColumnStatistics*(uint32_t)> of_column) const;

 private:
  void AddBounds(const orc::Type& type, const orc::ColumnStatistics& statistics, Summary& summary) const;

  const orc::Reader& reader_;
  const orc::Type& row_;
  bool hybrid_;
};

}  // namespace forager::formats
