#include "base/error.h"
#include "base/text.h"
#include "formats/encodings/separators.h"
#include "formats/serdes/fields.h"

namespace forager::formats {
namespace {

class FieldsSerde : public RowSerde {
 public:
  explicit FieldsSerde(FieldsLayout layout) : layout_(std::move(layout)) {
    const Dialect& dialect = layout_.dialect;
    if (layout_.framing == Framing::kLines && layout_.columns.size() > 1 &&
        FindEither(dialect.delimiter + dialect.null_format, '\n', '\r') != std::string_view::npos) {
      Fail("the delimiter {} and the null format {} must not hold a line end", Quote(dialect.delimiter),
           Quote(dialect.null_format));
    }
    // Making this checks the types against the properties.
    MakeFieldsEncoder(layout_);
  }

  std::unique_ptr<RowDecoder> NewDecoder(std::span<const size_t> columns, FirstRecords first) const override {
    return MakeFieldsDecoder(layout_, columns, std::move(first));
  }

  std::unique_ptr<RowEncoder> NewEncoder() const override { return MakeFieldsEncoder(layout_); }

  bool IsBlank(std::string_view line) const override {
    return (layout_.columns.size() > 1 || layout_.dialect.width != Dialect::Width::kAny) &&
           line.find_first_not_of(" \t") == std::string_view::npos &&
           line.find(layout_.dialect.delimiter) == std::string_view::npos;
  }

  std::string Header() const override {
    std::vector<std::string_view> names;
    names.reserve(layout_.columns.size());
    for (const Column& column : layout_.columns) names.emplace_back(column.name);
    std::string header;
    layout_.dialect.Join(names, header);
    return header;
  }

 private:
  FieldsLayout layout_;
};

}  // namespace

std::unique_ptr<RowSerde> MakeFieldsSerde(FieldsLayout layout) {
  return std::make_unique<FieldsSerde>(std::move(layout));
}

}  // namespace forager::formats
