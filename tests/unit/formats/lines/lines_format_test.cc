#include "formats/lines/lines_format.h"

#include <gtest/gtest.h>
#include <rapidcheck.h>

#include <fstream>
#include <regex>

#include "base/context.h"
#include "formats/encodings/printed.h"
#include "types/vectors.h"

namespace forager::formats {
namespace {

// A table of STRING columns over one file.
class TextFile {
 public:
  TextFile(const std::string& bytes, size_t columns, Settings properties) {
    const std::string path = folder_.Path() + "/file";
    std::ofstream(path, std::ios::binary) << bytes;
    FormatOptions options{.properties = std::move(properties)};
    for (size_t i = 0; i < columns; ++i) {
      options.columns.push_back({"c" + std::to_string(i), kString});
      request_.columns.push_back(i);
    }
    format_ = MakeLinesFormat(options);
    files_ = io::FileSystemFor(io::ResolveLocal(path), {});
    reader_ = format_->Read(*files_, {.path = io::ResolveLocal(path), .size = bytes.size()}, request_);
  }

  // "line 3: first value" for each row, with a "!" if it is bad, and then the count of skipped lines.
  std::vector<std::string> Read(const std::vector<uint64_t>& borders) {
    std::vector<std::string> rows;
    uint64_t skipped = 0;
    for (size_t i = 0; i + 1 < borders.size(); ++i) {
      const std::unique_ptr<BatchReader> range = reader_->Open(borders[i], borders[i + 1]);
      while (ReadBatch(*range, borders[i], rows, skipped)) {
      }
    }
    rows.push_back(std::to_string(skipped));
    return rows;
  }

 private:
  bool ReadBatch(BatchReader& range, uint64_t begin, std::vector<std::string>& rows, uint64_t& skipped) {
    DataChunk chunk;
    chunk.Initialize(duckdb::Allocator::DefaultAllocator(),
                     duckdb::vector<duckdb::LogicalType>(request_.columns.size(), MemoryType(kString)));
    std::vector<uint64_t> positions(kBatchRows);
    Batch batch{chunk, positions};
    const bool more = range.Next(batch);
    skipped += batch.skipped;
    const size_t first = rows.size();
    for (size_t row = 0; row < chunk.size(); ++row) {
      AppendPrinted(rows.emplace_back(reader_->Describe(begin, positions[row]) + ": "), chunk.data[0], row, kString);
    }
    for (const BadValue& bad : batch.bad_values) rows[first + bad.row] += "!";
    return more;
  }

  inline static const Type kString{.kind = TypeKind::kString};

  SpillFolder folder_{testing::TempDir()};
  ReadRequest request_;
  std::unique_ptr<FileFormat> format_;
  std::shared_ptr<io::FileSystem> files_;
  std::unique_ptr<FileReader> reader_;
};

std::string AnyText() {
  const auto piece = rc::gen::element<std::string>("a", "bc", ",", ",", "\n", "\n", "\r", "\r\n", std::string(70, 'x'));
  std::string text;
  for (const std::string& part : *rc::gen::container<std::vector<std::string>>(piece)) text += part;
  return text;
}

std::vector<uint64_t> AnyBorders(size_t size) {
  std::vector<uint64_t> borders = {0};
  while (borders.back() < size)
    borders.push_back(std::min(size, borders.back() + *rc::gen::element(1, 1, 2, 3, 9, 80)));
  return borders;
}

TEST(Lines, AnyRangesGiveEachLineOnce) {
  EXPECT_TRUE(rc::check([] {
    const std::string text = AnyText();
    const int header = *rc::gen::element(0, 0, 1, 3);
    const int footer = *rc::gen::element(0, 0, 1, 3);
    const std::regex line_end("\r\n|\r|\n");
    std::vector<std::string> lines(std::sregex_token_iterator(text.begin(), text.end(), line_end, -1), {});
    if (text.empty()) lines.clear();
    std::vector<std::string> expected;
    for (int i = header; i + footer < std::ssize(lines); ++i) {
      expected.push_back("line " + std::to_string(i + 1) + ": " + lines[i]);
    }
    expected.emplace_back("0");

    const std::string bytes = (*rc::gen::arbitrary<bool>() ? "\xEF\xBB\xBF" : "") + text;
    TextFile file(
        bytes, 1,
        {{"skip.header.line.count", std::to_string(header)}, {"skip.footer.line.count", std::to_string(footer)}});
    RC_ASSERT(file.Read(AnyBorders(bytes.size())) == expected);
  }));
}

TEST(Lines, VerdictsDoNotDependOnRanges) {
  EXPECT_TRUE(rc::check([] {
    const std::string text = AnyText();
    TextFile file(text, 2, {{"field.delim", ","}});
    RC_ASSERT(file.Read(AnyBorders(text.size())) == file.Read({0, text.size()}));
  }));
}

TEST(Lines, CrlfMayStraddleAReadAndALineManyRanges) {
  for (const size_t size : {(512 << 10) - 1, 512 << 10, 3 << 20}) {
    const std::string line(size, 'x');
    const std::vector<std::string> expected = {"line 1: " + line, "line 2: y", "0"};
    TextFile file(line + "\r\ny", 1, {});
    EXPECT_TRUE(file.Read({0, size + 3}) == expected) << size;
    EXPECT_TRUE(file.Read({0, 10, 100'000, size + 1, size + 3}) == expected) << size;
  }
}

}  // namespace
}  // namespace forager::formats
