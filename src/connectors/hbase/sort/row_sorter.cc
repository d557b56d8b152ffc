#include "connectors/hbase/sort/row_sorter.h"

#include <algorithm>
#include <mutex>
#include <optional>

#include "base/parallel.h"
#include "base/text.h"
#include "connectors/hbase/sort/key_sample.h"
#include "connectors/hbase/sort/merged_rows.h"
#include "connectors/hbase/sort/run_store.h"
#include "connectors/hbase/sort/sort_buffer.h"

namespace forager::connectors {
namespace {

// HBase refuses to read a larger one.
constexpr size_t kLargestRow = 1 << 30;

// A larger buffer would miss the processor's caches more than its fewer runs save.
size_t BufferSize(uint64_t memory, size_t threads) {
  return std::clamp<uint64_t>(memory / threads / 8, 64 << 10, 32 << 20);
}

// Each thread has a buffer, twice that for merging, and room for what the sorted rows are made into.
RunStore::Limits StoreLimits(uint64_t memory, size_t threads) {
  constexpr uint64_t kOutputMemory = 8 << 20;
  const uint64_t buffer = BufferSize(memory, threads);
  return {.resident = memory - std::min(memory, threads * (3 * buffer + kOutputMemory)), .merge = 2 * buffer};
}

// What writers share. They pass their buffers on, so that many short tasks do not make many short runs.
class Intake {
 public:
  Intake(const Mapping& mapping, uint64_t memory, const Context& context)
      : mapping_(mapping),
        buffer_size_(BufferSize(memory, context.threads)),
        store_(StoreLimits(memory, context.threads), context.spill) {}

  std::unique_ptr<SortBuffer> BorrowBuffer() {
    const std::lock_guard lock(mutex_);
    if (idle_.empty()) return std::make_unique<SortBuffer>(buffer_size_, store_);
    auto buffer = std::move(idle_.back());
    idle_.pop_back();
    return buffer;
  }

  void ReturnBuffer(std::unique_ptr<SortBuffer> buffer) {
    const std::lock_guard lock(mutex_);
    idle_.push_back(std::move(buffer));
  }

  const RecordLayout& LayoutOf(const EncodedRows& rows) {
    std::call_once(layout_made_, [&] { layout_.emplace(mapping_, rows); });
    return *layout_;
  }

  const RecordLayout& Layout() const { return layout_.value(); }

  std::vector<Run> Finish(size_t threads) {
    ParallelFor(idle_.size(), threads, [&](size_t i) { std::exchange(idle_[i], nullptr)->Flush(); });
    return store_.TakeAll();
  }

 private:
  const Mapping& mapping_;
  size_t buffer_size_;
  RunStore store_;
  std::mutex mutex_;
  std::vector<std::unique_ptr<SortBuffer>> idle_;
  std::once_flag layout_made_;
  std::optional<RecordLayout> layout_;
};

class SortingWriter : public Writer {
 public:
  SortingWriter(const Mapping& mapping, RowEncoder::Options options, Intake& intake)
      : encoder_(mapping, options), intake_(intake), buffer_(intake.BorrowBuffer()) {}

  void Write(duckdb::DataChunk& chunk, std::span<const uint64_t> origins) override {
    const EncodedRows& rows = encoder_.Encode(chunk);
    if (rows.keys.empty()) return;
    const RecordLayout& layout = intake_.LayoutOf(rows);
    layout.Measure(rows, sizes_);
    if (const auto largest = std::ranges::max_element(sizes_); *largest > kLargestRow) {
      throw RefusedRow(largest - sizes_.begin(), "the row holds " + Counted(*largest, "byte") + ", over 1 GB");
    }
    for (size_t row = 0; row < sizes_.size(); ++row) {
      layout.Store(rows, row, origins.empty() ? 0 : origins[row], buffer_->Reserve(sizes_[row]));
    }
    nulls_ += rows.nulls;
  }

  Manifest Finish() override {
    intake_.ReturnBuffer(std::move(buffer_));
    return {.nulls = nulls_};
  }

 private:
  RowEncoder encoder_;
  Intake& intake_;
  std::unique_ptr<SortBuffer> buffer_;
  std::vector<size_t> sizes_;
  uint64_t nulls_ = 0;
};

}  // namespace

struct RowSorter::State {
  const Mapping& mapping;
  RowEncoder::Options options;
  size_t threads;
  Intake intake;
  std::vector<Run> runs;
  KeySample sample;
};

RowSorter::RowSorter(const Mapping& mapping, RowEncoder::Options options, uint64_t memory, const Context& context)
    : state_(new State{mapping, options, context.threads, Intake(mapping, memory, context)}) {}

RowSorter::~RowSorter() = default;

std::unique_ptr<Writer> RowSorter::OpenWriter() {
  return std::make_unique<SortingWriter>(state_->mapping, state_->options, state_->intake);
}

void RowSorter::Finish() {
  state_->runs = state_->intake.Finish(state_->threads);
  state_->sample = KeySample(state_->runs);
}

uint64_t RowSorter::Size() const { return state_->sample.Size(); }

std::vector<std::string> RowSorter::EvenSplitKeys(size_t count) const { return state_->sample.EvenSplitKeys(count); }

std::vector<hbase::KeyRange> RowSorter::PlanRanges(std::span<const std::string> split_keys) const {
  return state_->sample.PlanRanges(split_keys, state_->threads);
}

std::unique_ptr<SortedRows> RowSorter::Read(const hbase::KeyRange& range) const {
  return MergeRows(state_->runs, state_->intake.Layout(), range);
}

}  // namespace forager::connectors
