#include "formats/sequence_file/sequence_format.h"

#include "formats/sequence_file/reader.h"
#include "formats/sequence_file/writer.h"

namespace forager::formats {
namespace {

class SequenceFormat : public FileFormat {
 public:
  explicit SequenceFormat(const FormatOptions& options)
      : serde_(MakeRowSerde(options, Framing::kLengths)), settings_(options.settings) {}

  std::unique_ptr<FileReader> Read(io::FileSystem& files, const io::FileStatus& file,
                                   const ReadRequest& request) const override {
    return ReadSequenceFile(files, file, *serde_, request);
  }

  std::unique_ptr<FileWriter> Write(std::unique_ptr<io::OutputStream> out, uint64_t) const override {
    return WriteSequenceFile(std::move(out), *serde_, settings_);
  }

  std::string Extension() const override { return ""; }

 private:
  std::unique_ptr<RowSerde> serde_;
  Settings settings_;
};

}  // namespace

std::unique_ptr<FileFormat> MakeSequenceFormat(const FormatOptions& options) {
  return std::make_unique<SequenceFormat>(options);
}

}  // namespace forager::formats
