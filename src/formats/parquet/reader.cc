#include "formats/parquet/reader.h"

#include "base/error.h"
#include "formats/columnar/indexed_file.h"
#include "formats/damage.h"
#include "formats/parquet/assembly.h"
#include "formats/parquet/source.h"

namespace forager::formats {
namespace {

ByteRange RangeOf(const parquet::ColumnChunkMetaData& chunk) {
  const int64_t dictionary = chunk.has_dictionary_page() ? chunk.dictionary_page_offset() : 0;
  const int64_t offset = dictionary > 0 ? std::min(dictionary, chunk.data_page_offset()) : chunk.data_page_offset();
  return {static_cast<uint64_t>(offset), static_cast<uint64_t>(chunk.total_compressed_size())};
}

class ParquetReader : public SectionReader {
 public:
  ParquetReader(io::FileSystem& files, const io::FileStatus& file)
      : SectionReader(file, "row group"), source_(files, File()), footer_(source_.Reader().metadata()) {}

  void Open(std::span<const Column> columns, const Settings& settings, const ReadRequest& request, uint64_t begin,
            uint64_t end) {
    Reading(File().path, "footer that ends", File().size, [&] {
      row_ = FromParquetSchema(*footer_->schema());
      Choose(RowGroups(), footer_->num_rows(), begin, end);
    });
    const bool by_name = !settings.GetBool("parquet.column.index.access", false);
    WithContext(File().path, [&] {
      times_.emplace(*footer_, settings);
      projection_.emplace(row_.type, columns, request, Matching{.columns_by_name = by_name, .fields_by_name = by_name});
    });
  }

 private:
  std::vector<Section> RowGroups() const {
    std::vector<Section> groups;
    for (int i = 0; i < footer_->num_row_groups(); ++i) {
      const auto group = footer_->RowGroup(i);
      groups.push_back({.index = static_cast<size_t>(i),
                        .offset = RangeOf(*group->ColumnChunk(0)).offset,
                        .rows = static_cast<uint64_t>(group->num_rows())});
    }
    return groups;
  }

  Summary Summarize(const parquet::RowGroupMetaData& group, std::span<const size_t> path) const {
    const Type* type = &row_.type;
    const ParquetPart* part = &row_.part;
    for (const size_t field : path) {
      type = &type->children[field];
      part = &part->children[field];
    }
    const int leaf = part->first_leaf;
    return SummarizeLeaf(*type, *footer_->schema()->Column(leaf), *group.ColumnChunk(leaf), *times_);
  }

  bool Enter(const Section& section) override {
    leaves_.clear();
    const auto group = source_.Reader().RowGroup(static_cast<int>(section.index));
    if (!projection_->MayMatch([&](auto path) { return Summarize(*group->metadata(), path); })) return false;

    std::vector<ByteRange> ranges;
    uint64_t plain_bytes = 0;
    for (const size_t column : projection_->Needed()) {
      const ParquetPart& part = row_.part.children[column];
      for (int leaf = part.first_leaf; leaf < part.end_leaf; ++leaf) {
        const auto chunk = group->metadata()->ColumnChunk(leaf);
        ranges.push_back(RangeOf(*chunk));
        plain_bytes += chunk->total_uncompressed_size();
        leaves_.try_emplace(leaf, group->RecordReader(leaf), *times_);
      }
    }
    source_.Reads().Plan(std::move(ranges));
    batch_rows_ = BatchRowsFor(section.rows, plain_bytes);
    return true;
  }

  uint64_t Read(const Section& section, uint64_t row, Batch& batch) override {
    const size_t count = std::min<uint64_t>(batch_rows_, section.rows - row);
    projection_->Fill(batch, count, section.first_row + row, [&](size_t index, Vector& out) {
      const size_t column = projection_->Needed()[index];
      AssembleColumn(row_.type.children[column], row_.part.children[column], leaves_, count, out);
    });
    return row + count;
  }

  ParquetSource source_;
  std::shared_ptr<parquet::FileMetaData> footer_;
  ParquetRow row_;
  std::optional<ParquetTimes> times_;
  std::optional<Projection> projection_;
  // Of the current row group.
  LeafReaders leaves_;
  size_t batch_rows_ = 0;
};

}  // namespace

std::unique_ptr<BatchReader> ReadParquet(io::FileSystem& files, const io::FileStatus& file,
                                         std::span<const Column> columns, const Settings& settings,
                                         const ReadRequest& request, uint64_t begin, uint64_t end) {
  auto reader = std::make_unique<ParquetReader>(files, file);
  reader->Open(columns, settings, request, begin, end);
  return reader;
}

}  // namespace forager::formats
