#include "formats/columnar/indexed_file.h"
#include "formats/parquet/reader.h"
#include "formats/parquet/schema.h"
#include "formats/parquet/source.h"
#include "formats/parquet/writer.h"
#include "formats/parquet_format.h"

namespace forager::formats {
namespace {

// Parquet has no unions. One is stored as it lies in memory: STRUCT<tag, field0, field1...>.
void ReplaceUnions(Type& type) {
  for (Type& child : type.children) ReplaceUnions(child);
  if (type.kind != TypeKind::kUnion) return;
  type.kind = TypeKind::kStruct;
  type.field_names = {"tag"};
  for (size_t i = 0; i < type.children.size(); ++i) type.field_names.push_back("field" + std::to_string(i));
  type.children.insert(type.children.begin(), Type{.kind = TypeKind::kTinyInt});
}

class ParquetFormat : public FileFormat {
 public:
  explicit ParquetFormat(const FormatOptions& options) : columns_(options.columns), settings_(options.settings) {
    settings_.Override(options.properties);
    for (Column& column : columns_) ReplaceUnions(column.type);
  }

  std::unique_ptr<FileReader> Read(io::FileSystem& files, const io::FileStatus& file,
                                   const ReadRequest& request) const override {
    return std::make_unique<IndexedFile>([this, &files, file, &request](uint64_t begin, uint64_t end) {
      return ReadParquet(files, file, columns_, settings_, request, begin, end);
    });
  }

  std::unique_ptr<FileWriter> Write(std::unique_ptr<io::OutputStream> out, uint64_t memory) const override {
    return WriteParquet(std::move(out), columns_, settings_, memory);
  }

  std::optional<Type> StoredRow(io::FileSystem& files, const io::FileStatus& file) const override {
    ParquetSource source(files, file);
    return FromParquetSchema(*source.Reader().metadata()->schema()).type;
  }

  std::string Extension() const override { return ""; }

 private:
  std::vector<Column> columns_;
  Settings settings_;  // the run's, overridden by the table's
};

}  // namespace

FileFormat* ForagerNewParquetFormat(const FormatOptions& options) { return new ParquetFormat(options); }

}  // namespace forager::formats
