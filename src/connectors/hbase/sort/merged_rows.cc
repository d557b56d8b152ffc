#include "connectors/hbase/sort/merged_rows.h"

#include <algorithm>
#include <memory_resource>
#include <tuple>

#include "base/cancel.h"
#include "connectors/hbase/sort/run_merger.h"

namespace forager::connectors {
namespace {

using hbase::Cell;

constexpr uint64_t kRecordsBetweenChecks = 1024;

bool ComesBefore(const Cell& a, const Cell& b) {
  return std::tie(a.family, a.qualifier, b.timestamp) < std::tie(b.family, b.qualifier, a.timestamp);
}

// Puts the cells of one row in HBase's order. Of those alike the last stays.
void Settle(std::vector<Cell>& cells) {
  if (!std::ranges::is_sorted(cells, ComesBefore)) std::ranges::stable_sort(cells, ComesBefore);
  const auto alike = [](const Cell& later, const Cell& earlier) { return !ComesBefore(earlier, later); };
  cells.erase(cells.begin(), std::unique(cells.rbegin(), cells.rend(), alike).base());
}

// Holds copies of bytes.
class Arena {
 public:
  std::string_view Keep(std::string_view bytes) {
    char* const copy = static_cast<char*>(memory_.allocate(bytes.size() + 1, 1));
    size_ += bytes.size();
    return {copy, CopyBytes(copy, bytes)};
  }

  size_t Size() const { return size_; }

 private:
  std::pmr::monotonic_buffer_resource memory_;
  size_t size_ = 0;
};

class MergedRows : public SortedRows {
 public:
  MergedRows(std::span<const Run> runs, const RecordLayout& layout, hbase::KeyRange range)
      : layout_(layout), records_(runs, std::move(range)) {}

  std::span<const Cell> Next() override {
    cells_.clear();
    if (!records_.Front().Exists()) return {};
    const Record first = Take();
    ++rows_;
    if (NextHasKey(first.Key())) {
      MergeAllLike(first);
    } else {
      layout_.AppendCells(first, cells_);
      if (layout_.HasMaps()) Settle(cells_);
    }
    return cells_;
  }

  Manifest Counts() const override { return {.written = rows_, .merged = taken_ - rows_}; }

 private:
  Record Take() {
    if (++taken_ % kRecordsBetweenChecks == 0) CheckCancelled();
    const Record record = records_.Front();
    records_.Pop();
    return record;
  }

  bool NextHasKey(std::string_view key) const { return records_.Front().Exists() && records_.Front().Key() == key; }

  void MergeAllLike(Record first) {
    constexpr size_t kLeastWaste = 64 << 10;
    key_ = first.Key();
    arena_ = std::make_unique<Arena>();
    AppendCopy(first);
    for (size_t limit = kLeastWaste; NextHasKey(key_);) {
      AppendCopy(Take());
      if (arena_->Size() < limit) continue;
      DropOverwritten();
      limit = 2 * (arena_->Size() + cells_.size()) + kLeastWaste;
    }
    Settle(cells_);
  }

  void AppendCopy(Record record) { layout_.AppendCells(Record(arena_->Keep(record.Bytes()).data()), cells_); }

  // So that memory follows the size of the merged row, and not the number of its sources.
  void DropOverwritten() {
    Settle(cells_);
    auto arena = std::make_unique<Arena>();
    for (Cell& cell : cells_) {
      cell = {key_, cell.family, arena->Keep(cell.qualifier), cell.timestamp, arena->Keep(cell.value)};
    }
    arena_ = std::move(arena);
  }

  const RecordLayout& layout_;
  RunMerger records_;
  std::vector<Cell> cells_;
  std::string key_;  // with `arena_`, holds a merged row
  std::unique_ptr<Arena> arena_;
  uint64_t taken_ = 0;
  uint64_t rows_ = 0;
};

}  // namespace

std::unique_ptr<SortedRows> MergeRows(std::span<const Run> runs, const RecordLayout& layout, hbase::KeyRange range) {
  return std::make_unique<MergedRows>(runs, layout, std::move(range));
}

}  // namespace forager::connectors
