#pragma once

#include <functional>
#include <memory>
#include <utility>

#include "base/text.h"
#include "formats/file_format.h"

namespace forager::formats {

// A file whose footer lists its sections. Each range reads the footer for itself, which is one request beside the many
// for its data, and takes the sections that start within it. A row's position is its number in the file.
class IndexedFile : public FileReader {
 public:
  using OpenRange = std::function<std::unique_ptr<BatchReader>(uint64_t begin, uint64_t end)>;

  explicit IndexedFile(OpenRange open) : open_(std::move(open)) {}

  bool Splittable() const override { return true; }
  std::unique_ptr<BatchReader> Open(uint64_t begin, uint64_t end) override { return open_(begin, end); }
  std::string Describe(uint64_t, uint64_t position) override { return "row " + WithCommas(position + 1); }

 private:
  OpenRange open_;
};

// A stripe of ORC, or a row group of Parquet.
struct Section {
  size_t index = 0;
  uint64_t offset = 0;
  uint64_t first_row = 0;
  uint64_t rows = 0;
};

// Reads a range's sections in turn, and gives errors their place.
class SectionReader : public BatchReader {
 public:
  bool Next(Batch& batch) final;
  double Progress() const final;

 protected:
  // `part` is what the format calls a section.
  SectionReader(io::FileStatus file, std::string_view part) : file_(std::move(file)), part_(part) {}

  const io::FileStatus& File() const { return file_; }

  // Takes those of the file's sections that start in the range, and numbers their rows. Throws an Error unless all lie
  // in the file and together have `total_rows`, so that no range overlooks what a damaged footer misplaces.
  void Choose(std::vector<Section> all, uint64_t total_rows, uint64_t begin, uint64_t end);

  // Prepares to read a section, or returns false if the predicate rules it out.
  virtual bool Enter(const Section& section) = 0;

  // Reads a batch from `row` of the section on, or from a later row that may match, and returns the row after it.
  virtual uint64_t Read(const Section& section, uint64_t row, Batch& batch) = 0;

 private:
  io::FileStatus file_;
  std::string_view part_;
  std::vector<Section> sections_;
  size_t current_ = 0;
  uint64_t row_ = 0;  // in the current section
};

}  // namespace forager::formats
