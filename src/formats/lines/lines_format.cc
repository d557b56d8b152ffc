#include "formats/lines/lines_format.h"

#include "base/error.h"
#include "base/text.h"
#include "formats/lines/lines.h"
#include "formats/output_codec.h"

namespace forager::formats {
namespace {

constexpr int64_t kMostHeaderLines = 1'000'000;
constexpr int64_t kMostFooterLines = 100;

size_t LineCount(const Settings& properties, std::string_view name, int64_t most) {
  const int64_t count = properties.GetInt(name, 0);
  if (count < 0 || count > most) Fail("{} is {}; set it to a number from 0 to {}", name, count, WithCommas(most));
  return count;
}

// A header may spell names as no column can.
FormatOptions WithHeaderNames(FormatOptions options) {
  const std::optional<std::string> header = options.properties.Find("forager.header.names");
  if (!header) return options;
  const std::vector<std::string_view> names = SplitAt(*header, '\n');
  if (names.size() != options.columns.size()) {
    Fail("forager.header.names has {}, but the table has {}", Counted(names.size(), "line"),
         Counted(options.columns.size(), "column"));
  }
  for (size_t i = 0; i < names.size(); ++i) options.columns[i].name = names[i];
  return options;
}

class LinesFormat : public FileFormat {
 public:
  explicit LinesFormat(const FormatOptions& options)
      : layout_{MakeRowSerde(WithHeaderNames(options), Framing::kLines),
                LineCount(options.properties, "skip.header.line.count", kMostHeaderLines),
                LineCount(options.properties, "skip.footer.line.count", kMostFooterLines)},
        settings_(options.settings) {
    constexpr std::string_view kLineEnd = "textinputformat.record.delimiter";
    const std::string line_end = options.properties.Get(kLineEnd, options.settings.Get(kLineEnd));
    if (line_end.find_first_not_of("\r\n") != std::string::npos) {
      Fail("{} is {}, but forager ends rows only at LF, CRLF and CR", kLineEnd, Quote(line_end));
    }
  }

  std::unique_ptr<FileReader> Read(io::FileSystem& files, const io::FileStatus& file,
                                   const ReadRequest& request) const override {
    return ReadLines(layout_, files, file, request);
  }

  std::unique_ptr<FileWriter> Write(std::unique_ptr<io::OutputStream> out, uint64_t /*memory*/) const override {
    return WriteLines(layout_, OutputCodec(settings_), std::move(out));
  }

  std::string Extension() const override { return std::string(io::CodecExtension(OutputCodec(settings_))); }

 private:
  LinesLayout layout_;
  Settings settings_;
};

}  // namespace

std::unique_ptr<FileFormat> MakeLinesFormat(const FormatOptions& options) {
  return std::make_unique<LinesFormat>(options);
}

}  // namespace forager::formats
