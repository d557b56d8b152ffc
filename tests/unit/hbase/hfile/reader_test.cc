#include "hbase/hfile/reader.h"

#include <gtest/gtest.h>

#include "base/error.h"
#include "hbase/hfile/writer.h"
#include "unit/io/memory_streams.h"

namespace forager::hbase::hfile {
namespace {

std::string FileOf(std::span<const std::string> rows, const Options& options) {
  std::string file;
  Writer writer(std::make_unique<io::StringOutput>(file), options);
  for (const std::string& row : rows) writer.Append(std::array{Cell{row, "f", "q", 1, row}});
  writer.Close();
  return file;
}

std::vector<std::string> ValuesIn(const std::string& file, Compression compression) {
  std::vector<std::string> values;
  io::StringInput in(file);
  ForEachCell(in, compression, [&](const Cell& cell) { values.emplace_back(cell.value); });
  return values;
}

TEST(HFile, ReadsBackPastIndexAndBloomBlocks) {
  std::vector<std::string> rows(2000);
  for (size_t i = 0; i < rows.size(); ++i) rows[i] = fmt::format("{:04}", i);
  for (const Compression compression : {Compression{}, {io::Codec::kZstd, false}, {io::Codec::kZstd, true}}) {
    EXPECT_EQ(ValuesIn(FileOf(rows, {compression, 100, 100}), compression), rows);
  }
}

TEST(HFile, AnyFlippedBitOfADataBlockIsAnError) {
  const std::vector<std::string> rows = {"a", "b", "c"};
  const std::string file = FileOf(rows, {.block_size = 40});
  for (size_t bit = 0; bit < 8 * 180; ++bit) {
    std::string damaged = file;
    damaged[bit / 8] ^= 1 << bit % 8;
    EXPECT_THROW(ValuesIn(damaged, {}), Error) << bit;
  }
}

TEST(HFile, RowsOutOfOrderAreABug) { EXPECT_THROW(FileOf(std::vector<std::string>{"b", "a"}, {}), std::logic_error); }

}  // namespace
}  // namespace forager::hbase::hfile
