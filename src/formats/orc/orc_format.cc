#include "formats/orc/orc_format.h"

#include <cstdlib>

#include "base/error.h"
#include "formats/columnar/indexed_file.h"
#include "formats/orc/reader.h"
#include "formats/orc/schema.h"
#include "formats/orc/source.h"
#include "formats/orc/writer.h"
#include "types/storage_classes.h"

namespace forager::formats {
namespace {

// Without TZDIR the library looks for time zones in whichever conda environment is active. This runs before main(),
// while there is only one thread.
[[maybe_unused]] const int kZoneFolderSet = setenv("TZDIR", "/usr/share/zoneinfo", /*overwrite=*/0);

class OrcRanges : public OrcFile {
 public:
  using OpenOrc = std::function<std::unique_ptr<BatchReader>(OrcRange)>;

  explicit OrcRanges(OpenOrc open)
      : OrcFile([this](uint64_t begin, uint64_t end) { return open_({begin, end}); }), open_(std::move(open)) {}

  std::unique_ptr<BatchReader> OpenEvents(uint64_t begin, uint64_t end, EventIds* ids) override {
    return open_({begin, end, /*events=*/true, ids});
  }

 private:
  OpenOrc open_;
};

class OrcFormat : public FileFormat {
 public:
  explicit OrcFormat(const FormatOptions& options) : columns_(options.columns), settings_(options.settings) {
    settings_.Override(options.properties);
  }

  std::unique_ptr<FileReader> Read(io::FileSystem& files, const io::FileStatus& file,
                                   const ReadRequest& request) const override {
    return std::make_unique<OrcRanges>([this, &files, file, &request](OrcRange range) {
      return ReadOrc(files, file, columns_, settings_, request, range);
    });
  }

  std::unique_ptr<FileWriter> Write(std::unique_ptr<io::OutputStream> out, uint64_t memory) const override {
    return WriteOrc(std::move(out), columns_, settings_, memory);
  }

  std::optional<Type> StoredRow(io::FileSystem& files, const io::FileStatus& file) const override {
    const OrcSource source(files, file);
    return FromOrcType(source.Reader().getType());
  }

  std::string Extension() const override { return ""; }

 private:
  std::vector<Column> columns_;
  Settings settings_;  // the run's, overridden by the table's
};

}  // namespace

std::unique_ptr<FileFormat> MakeOrcFormat(const FormatOptions& options) {
  if (options.serde != kOrcSerDe) Fail("ORC files cannot have the SerDe {}; leave out ROW FORMAT", options.serde);
  return std::make_unique<OrcFormat>(options);
}

}  // namespace forager::formats
