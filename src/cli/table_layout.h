#pragma once

#include <span>
#include <string>
#include <vector>

#include "cli/layout.h"

namespace forager::cli {

// Lays rows out as a table for a terminal. The first rows are held back to find the columns' widths; the rest pass
// through, and a wider value among them widens its column from there on.
class TableLayout final : public Layout {
 public:
  explicit TableLayout(std::span<const Column> columns);

  std::string Add(const engine::PrintedRows& rows) override;
  std::string Finish() override;

 private:
  using Row = std::vector<std::string>;

  std::string Release();
  std::string Rule() const;
  std::string Line(const Row& row) const;

  Row names_;
  std::vector<size_t> widths_;
  std::vector<bool> is_number_;
  std::vector<Row> held_;
  size_t held_bytes_ = 0;
  uint64_t count_ = 0;
  bool started_ = false;
};

}  // namespace forager::cli
