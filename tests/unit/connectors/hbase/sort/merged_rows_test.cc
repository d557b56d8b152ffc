#include "connectors/hbase/sort/merged_rows.h"

#include <fmt/format.h>
#include <gtest/gtest.h>

#include <map>
#include <random>

#include "connectors/hbase/sort/key_sample.h"
#include "connectors/hbase/sort/sort_buffer.h"

namespace forager::connectors {
namespace {

using Cells = std::vector<std::pair<std::string, std::string>>;

// Sorts rows of one cell, whose value is the row's place in the source.
class Sorted {
 public:
  Sorted(const std::vector<std::string>& keys, RunStore::Limits limits) : store_(limits, spill_) {
    SortBuffer buffer(32 << 10, store_);
    for (size_t origin = keys.size(); origin-- > 0;) Add(buffer, keys[origin], origin);
    buffer.Flush();
    runs_ = store_.TakeAll();
  }

  std::span<const Run> Runs() const { return runs_; }

  void Read(const hbase::KeyRange& range, Cells& cells) const {
    const auto rows = MergeRows(runs_, *layout_, range);
    for (auto row = rows->Next(); !row.empty(); row = rows->Next()) {
      for (const hbase::Cell& cell : row) cells.emplace_back(cell.row, cell.value);
    }
  }

 private:
  void Add(SortBuffer& buffer, std::string_view key, uint64_t origin) {
    const std::string text = std::to_string(origin);
    const std::string_view value = text;
    const int64_t timestamp = 1;
    const EncodedRows rows{.keys = {&key, 1}, .timestamps = {&timestamp, 1}, .cells = {{0, "q", {&value, 1}}}};
    if (!layout_) layout_.emplace(mapping_, rows);
    std::vector<size_t> sizes;
    layout_->Measure(rows, sizes);
    layout_->Store(rows, 0, origin, buffer.Reserve(sizes[0]));
  }

  const Mapping mapping_{.families = {"f"}};
  SpillFolder spill_{testing::TempDir()};
  RunStore store_;
  std::optional<RecordLayout> layout_;
  std::vector<Run> runs_;
};

// Keys that tie on long prefixes, differ only in trailing zeros, repeat, or outgrow every buffer.
std::vector<std::string> AwkwardKeys(size_t count) {
  std::minstd_rand random(count);
  std::vector<std::string> keys;
  while (keys.size() < count) {
    std::string key(random() % 1000 == 0 ? 32'750 : 9 * (random() % 3), random() % 2 == 0 ? '\0' : '\xFF');
    for (size_t size = 1 + random() % 7; size > 0; --size) key += "\0a\xFF"[random() % 3];
    keys.push_back(random() % 4 == 0 ? "often" : key);
  }
  return keys;
}

TEST(MergedRows, AnyRangesGiveEachKeyOnceWithItsLastValue) {
  const std::vector<std::string> keys = AwkwardKeys(20'000);
  std::map<std::string, std::string> last;
  for (size_t origin = 0; origin < keys.size(); ++origin) last[keys[origin]] = std::to_string(origin);

  for (const RunStore::Limits limits : {RunStore::Limits{1 << 30, 0}, {200'000, 1 << 30}, {0, 0}}) {
    const Sorted sorted(keys, limits);
    const KeySample sample(sorted.Runs());
    for (const size_t regions : {1, 7, 300}) {
      Cells found;
      for (const auto& range : sample.PlanRanges(sample.EvenSplitKeys(regions), 4)) sorted.Read(range, found);
      EXPECT_TRUE(found == Cells(last.begin(), last.end())) << limits.resident << " " << regions;
    }
  }
}

TEST(RunStore, MergesSpilledRunsRatherThanReadThemAllAtOnce) {
  const std::vector<std::string> keys = AwkwardKeys(20'000);
  EXPECT_GT(Sorted(keys, {0, 1 << 30}).Runs().size(), 40);
  EXPECT_LT(Sorted(keys, {0, 0}).Runs().size(), 12);
}

// A gigabyte, evenly spread over the keys "0000" to "9999".
KeySample EvenSample(Run& run) {
  run.size = 1'000'000'000;
  for (uint64_t i = 0; i < 10'000; ++i) run.marks.push_back({fmt::format("{:04}", i), i * 100'000});
  return KeySample({&run, 1});
}

TEST(KeySample, RangesFollowRegionsButKeepAllThreadsBusy) {
  connectors::Run run;
  const KeySample sample = EvenSample(run);
  const auto ends = [&](const std::vector<std::string>& split_keys, size_t threads) {
    std::string text;
    for (const hbase::KeyRange& range : sample.PlanRanges(split_keys, threads)) text += range.end + " ";
    return text;
  };
  EXPECT_EQ(ends({}, 4), "2500 5000 7500  ");
  EXPECT_EQ(ends({"3", "6"}, 2), "3 6  ");
  EXPECT_EQ(ends({"!", "2", "z"}, 2), "2 6000  ");
  EXPECT_LE(sample.PlanRanges(sample.EvenSplitKeys(5000), 2).size(), 32);
}

}  // namespace
}  // namespace forager::connectors
