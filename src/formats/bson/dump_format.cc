#include "formats/bson/dump_format.h"

#include "base/text.h"
#include "formats/bson/decoder.h"
#include "formats/bson/dump_stream.h"
#include "formats/bson/encoder.h"
#include "formats/damage.h"
#include "formats/output_codec.h"
#include "types/storage_classes.h"
#include "types/vectors.h"

namespace forager::formats::bson {
namespace {

// What the files of one table share.
struct Definition {
  Layout layout;
  std::string collection;  // bson.namespace
  mutable Sightings sightings;
};

// A position is a document's offset from the start of its range.
class RangeReader : public BatchReader {
 public:
  RangeReader(const Definition& table, io::FileSystem& files, const io::FileStatus& file, const ReadRequest& request,
              uint64_t begin, uint64_t end)
      : file_(file),
        begin_(begin),
        stream_(OpenDump(files, file, begin, end, table.collection)),
        decoder_(table.layout, request.columns, table.sightings) {}

  bool Next(Batch& batch) override {
    const DumpStream::Documents& documents = stream_->Next(kBatchRows);
    if (documents.bytes.empty()) return false;
    for (size_t row = 0; row < documents.bytes.size(); ++row) {
      batch.positions[row] = documents.offset - begin_ + (documents.bytes[row].data() - documents.bytes[0].data());
    }
    try {
      decoder_.Decode(documents.bytes, batch);
    } catch (const MalformedRow& malformed) {
      RethrowAt(file_.path, "document", begin_ + batch.positions[malformed.row]);
    }
    return true;
  }

  double Progress() const override { return stream_->Progress(); }

 private:
  const io::FileStatus& file_;
  uint64_t begin_;
  std::unique_ptr<DumpStream> stream_;
  Decoder decoder_;
};

class DumpReader : public FileReader {
 public:
  DumpReader(const Definition& table, io::FileSystem& files, io::FileStatus file, const ReadRequest& request)
      : table_(table), files_(files), file_(std::move(file)), request_(request) {}

  bool Splittable() const override { return IsSplittable(files_, file_); }

  std::unique_ptr<BatchReader> Open(uint64_t begin, uint64_t end) override {
    return std::make_unique<RangeReader>(table_, files_, file_, request_, begin, end);
  }

  std::string Describe(uint64_t begin, uint64_t position) override {
    return fmt::format("the document at byte {}", begin + position);
  }

 private:
  const Definition& table_;
  io::FileSystem& files_;
  io::FileStatus file_;
  const ReadRequest& request_;
};

class DumpWriter : public FileWriter {
 public:
  DumpWriter(const Layout& layout, io::Codec codec, std::unique_ptr<io::OutputStream> out)
      : encoder_(layout), codec_(codec), out_(std::move(out)) {}

  void Write(DataChunk& rows) override {
    constexpr size_t kFlushBytes = 1 << 20;
    encoder_.Bind(rows);
    const size_t before = plain_.size();
    try {
      for (size_t row = 0; row < rows.size(); ++row) encoder_.AppendDocument(row, plain_);
    } catch (const RefusedRow&) {
      plain_.resize(before);
      throw;
    }
    if (plain_.size() >= kFlushBytes) Flush();
  }

  uint64_t Size() const override { return size_ + plain_.size(); }

  uint64_t Close() override {
    if (!plain_.empty()) Flush();
    out_->Close();
    return size_;
  }

 private:
  void Flush() {
    stored_.clear();
    if (codec_ != io::Codec::kNone) io::Compress(codec_, plain_, stored_);
    const std::string& bytes = codec_ == io::Codec::kNone ? plain_ : stored_;
    out_->Write(bytes);
    size_ += bytes.size();
    plain_.clear();
  }

  Encoder encoder_;
  io::Codec codec_;
  std::unique_ptr<io::OutputStream> out_;
  std::string plain_;
  std::string stored_;
  uint64_t size_ = 0;
};

class DumpFormat : public FileFormat {
 public:
  DumpFormat(const FormatOptions& options, const Settings& properties)
      : table_{Layout::Of(options.columns, properties), std::string(Trim(options.properties.Get(kNamespaceProperty)))},
        settings_(options.settings) {}

  std::unique_ptr<FileReader> Read(io::FileSystem& files, const io::FileStatus& file,
                                   const ReadRequest& request) const override {
    return std::make_unique<DumpReader>(table_, files, file, request);
  }

  std::unique_ptr<FileWriter> Write(std::unique_ptr<io::OutputStream> out, uint64_t /*memory*/) const override {
    return std::make_unique<DumpWriter>(table_.layout, Codec(), std::move(out));
  }

  std::string Extension() const override { return fmt::format(".bson{}", io::CodecExtension(Codec())); }

  std::vector<io::FileStatus> Choose(io::FileSystem& files, const std::string& location,
                                     std::vector<io::FileStatus> found) const override {
    return ChooseFiles(files, location, found, table_.collection);
  }

  std::vector<std::string> Remarks() const override { return RemarksOn(table_.layout, table_.sightings); }

 private:
  // mongorestore knows no other.
  io::Codec Codec() const { return OutputCodec(settings_) == io::Codec::kNone ? io::Codec::kNone : io::Codec::kGzip; }

  Definition table_;
  Settings settings_;
};

}  // namespace

std::unique_ptr<FileFormat> MakeDumpFormat(const FormatOptions& options) {
  if (options.serde != kBsonSerDe) Fail("BSON files need ROW FORMAT SERDE '{}', not {}", kBsonSerDe, options.serde);
  return std::make_unique<DumpFormat>(options, WithRunDefaults(options.properties, options.settings));
}

}  // namespace forager::formats::bson
