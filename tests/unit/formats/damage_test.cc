// Every binary format, on small files that are divided, cut off and damaged all along their length.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <filesystem>
#include <fstream>

#include "base/context.h"
#include "base/error.h"
#include "formats/encodings/hive_text.h"
#include "formats/encodings/printed.h"
#include "formats/orc/orc_format.h"
#include "formats/parquet_format.h"
#include "formats/rcfile/rc_format.h"
#include "formats/sequence_file/sequence_format.h"
#include "types/storage_classes.h"
#include "types/vectors.h"

namespace forager::formats {
namespace {

struct Output : io::OutputStream {
  explicit Output(std::string& bytes) : bytes(bytes) {}
  void Write(std::string_view more) override { bytes.append(more); }
  void Close() override {}
  std::string& bytes;
};

struct Case {
  std::string name;
  std::unique_ptr<FileFormat> (*make)(const FormatOptions&);
  std::string_view serde;
  Settings settings;
  bool has_footer = false;
};

void PrintTo(const Case& format, std::ostream* out) { *out << format.name; }

class DamageTest : public testing::TestWithParam<Case> {
 protected:
  static constexpr size_t kBatches = 2;
  static constexpr size_t kRows = 3;

  void SetUp() override {
    const Type number{.kind = TypeKind::kInt};
    const Type text{.kind = TypeKind::kString};
    const Type record = Type::Struct({"a", "b"}, {Type::Decimal(20, 2), {.kind = TypeKind::kTimestamp}});
    options_ = {{{"id", number}, {"m", Type::Map(text, Type::Array(number))}, {"r", record}},
                std::string(GetParam().serde),
                {},
                GetParam().settings};
    options_.columns.push_back({"u", {.kind = TypeKind::kUnion, .children = {number, text}}});
    for (const char* size : {"io.seqfile.compress.blocksize", "hive.io.rcfile.record.buffer.size", "orc.stripe.size",
                             "parquet.block.size"}) {
      options_.settings.Set(size, "20");
    }
    format_ = GetParam().make(options_);
    for (const Column& column : options_.columns) types_.push_back(MemoryType(column.type));
    chunk_.Initialize(duckdb::Allocator::DefaultAllocator(), types_);
    WriteFile();
  }

  // The rows as text.
  std::vector<std::string> Read(std::string_view bytes, std::optional<uint64_t> border = std::nullopt) {
    std::filesystem::remove(path_);
    std::ofstream(path_, std::ios::binary) << bytes;
    const ReadRequest request{{0, 1, 2, 3}};
    const auto file = format_->Read(*files_, {.path = io::ResolveLocal(path_), .size = bytes.size()}, request);
    std::vector<std::string> rows;
    ReadRange(*file->Open(0, border.value_or(bytes.size())), rows);
    if (border) ReadRange(*file->Open(*border, bytes.size()), rows);
    return rows;
  }

  // Nothing if that fails as it should.
  std::optional<std::vector<std::string>> TryRead(std::string_view bytes) {
    try {
      return Read(bytes);
    } catch (const Error& error) {
      EXPECT_THAT(error.what(), testing::StartsWith(io::ResolveLocal(path_)));
      return std::nullopt;
    }
  }

  std::string bytes_;
  std::vector<std::string> rows_;

 private:
  void WriteFile() {
    const std::string_view cells[][kRows] = {{"1", "300", "-70000"},
                                             {"a\0031\4\\N\2b\3", "\\N", "a\0037"},
                                             {"1.25\0022020-02-29 01:02:03.4", "\\N\2\\N", "\\N"},
                                             {"0\0027", "1\2x", "1\2x"}};
    const auto writer = format_->Write(std::make_unique<Output>(bytes_), 1 << 20);
    for (size_t batch = 0; batch < kBatches; ++batch) {
      chunk_.Reset();
      for (size_t i = 0; i < types_.size(); ++i) {
        MakeTextDecoder(options_.columns[i].type, TextOptions::From({}))->Decode(cells[i], chunk_.data[i], nullptr);
      }
      chunk_.SetCardinality(kRows);
      Print(rows_);
      writer->Write(chunk_);
    }
    const uint64_t size = writer->Close();
    ASSERT_EQ(size, bytes_.size());
  }

  void ReadRange(BatchReader& range, std::vector<std::string>& rows) {
    for (;;) {
      chunk_.Reset();
      Batch batch{chunk_, positions_};
      if (!range.Next(batch)) return;
      Print(rows);
    }
  }

  void Print(std::vector<std::string>& rows) {
    for (size_t row = 0; row < chunk_.size(); ++row) {
      std::string& text = rows.emplace_back();
      for (size_t i = 0; i < types_.size(); ++i)
        AppendPrinted(text += '|', chunk_.data[i], row, options_.columns[i].type);
    }
  }

  SpillFolder folder_{testing::TempDir()};
  std::string path_ = folder_.Path() + "/file";
  std::shared_ptr<io::FileSystem> files_ = io::FileSystemFor(io::ResolveLocal(path_), {});
  FormatOptions options_;
  std::unique_ptr<FileFormat> format_;
  duckdb::vector<duckdb::LogicalType> types_;
  DataChunk chunk_;
  std::vector<uint64_t> positions_ = std::vector<uint64_t>(kBatchRows);
};

TEST_P(DamageTest, AnyTwoRangesGiveEachRowOnce) {
  for (size_t border = 1; border < bytes_.size(); border += GetParam().has_footer ? 7 : 1) {
    ASSERT_EQ(Read(bytes_, border), rows_) << "at " << border;
  }
}

// Without a footer, a file that is cut between records is a whole file.
TEST_P(DamageTest, ACutOffFileIsAnError) {
  size_t whole_files = 0;
  for (size_t size = 1; size < bytes_.size(); ++size) {
    const auto rows = TryRead(std::string_view(bytes_).substr(0, size));
    if (!rows || *rows == rows_) continue;
    ++whole_files;
    ASSERT_EQ(*rows, std::vector(rows_.begin(), rows_.begin() + std::ssize(*rows)));
  }
  EXPECT_LE(whole_files, GetParam().has_footer ? 0 : 2 * rows_.size());
}

TEST_P(DamageTest, AFlippedBitLosesNoRowSilently) {
  for (size_t bit = 0; bit < 8 * bytes_.size(); bit += GetParam().has_footer ? 19 : 3) {
    std::string damaged = bytes_;
    damaged[bit / 8] = static_cast<char>(damaged[bit / 8] ^ 1 << bit % 8);
    EXPECT_EQ(TryRead(damaged).value_or(rows_).size(), rows_.size()) << "bit " << bit;
  }
}

const Settings kSnappy = {{"hive.exec.compress.output", "true"}, {"mapred.output.compression.codec", "snappy"}};

INSTANTIATE_TEST_SUITE_P(Formats, DamageTest,
                         testing::Values(Case{"SequenceRecords", MakeSequenceFormat, kLazySimpleSerDe},
                                         Case{"SequenceBlocks", MakeSequenceFormat, kLazySimpleSerDe, kSnappy},
                                         Case{"RcBinary", MakeRcFormat, ""},
                                         Case{"RcText", MakeRcFormat, kColumnarSerDe, kSnappy},
                                         Case{"Orc", MakeOrcFormat, kOrcSerDe, {{"orc.compress", "NONE"}}, true},
                                         Case{"OrcZlib", MakeOrcFormat, kOrcSerDe, {}, true},
                                         Case{"Parquet", MakeParquetFormat, kParquetSerDe, {}, true}),
                         testing::PrintToStringParamName());

}  // namespace
}  // namespace forager::formats
