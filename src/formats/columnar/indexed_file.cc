#include "formats/columnar/indexed_file.h"

#include "base/cancel.h"
#include "base/error.h"
#include "formats/damage.h"
#include "types/vectors.h"

namespace forager::formats {

void SectionReader::Choose(std::vector<Section> all, uint64_t total_rows, uint64_t begin, uint64_t end) {
  uint64_t rows = 0;
  for (Section& section : all) {
    if (section.rows == 0) continue;
    if (section.offset >= file_.size || section.rows >> kPositionBits != 0) {
      Fail("it lists a {} of {} at byte {}", part_, Counted(section.rows, "row"), section.offset);
    }
    section.first_row = std::exchange(rows, rows + section.rows);
    if (section.offset >= begin && section.offset < end) sections_.push_back(section);
  }
  if (rows != total_rows) Fail("it counts {}, but its {}s have {}", Counted(total_rows, "row"), part_, rows);
}

bool SectionReader::Next(Batch& batch) {
  while (current_ < sections_.size() && batch.columns.size() == 0) {
    CheckCancelled();
    const Section& section = sections_[current_];
    row_ = Reading(file_.path, part_, section.offset,
                   [&] { return row_ > 0 || Enter(section) ? Read(section, row_, batch) : section.rows; });
    if (row_ >= section.rows) {
      ++current_;
      row_ = 0;
    }
  }
  return batch.columns.size() > 0;
}

double SectionReader::Progress() const {
  if (current_ == sections_.size()) return 1;
  const double within = static_cast<double>(row_) / static_cast<double>(sections_[current_].rows);
  return (static_cast<double>(current_) + within) / static_cast<double>(sections_.size());
}

}  // namespace forager::formats
