// LazySimpleSerDe, MultiDelimitSerDe and OpenCSVSerde, which differ only in their dialect.
#include <algorithm>

#include "base/error.h"
#include "base/text.h"
#include "formats/encodings/separators.h"
#include "formats/serdes/file_shape.h"
#include "formats/serdes/record_buffer.h"
#include "formats/serdes/serdes.h"
#include "types/vectors.h"

namespace forager::formats {
namespace {

struct Layout {
  std::vector<Column> columns;
  TextOptions text;
  Dialect dialect;
  Framing framing;
};

class FieldsDecoder : public RowDecoder {
 public:
  FieldsDecoder(const Layout& layout, std::span<const size_t> columns, FirstRecords first)
      : layout_(layout),
        first_(std::move(first)),
        splitter_(layout.dialect),
        fields_(layout.columns.size()),
        columns_(columns.begin(), columns.end()) {
    for (const size_t column : columns) decoders_.push_back(MakeTextDecoder(layout.columns[column].type, layout.text));
  }

  void Decode(std::span<const std::string_view> records, Batch& batch) override {
    batch.columns.SetCardinality(records.size());
    if (columns_.empty()) return;
    // An odd count of cache lines between columns keeps a row's cells out of each other's cache sets.
    const size_t stride = (records.size() + 7) / 8 * 8 + 4;
    cells_.resize(std::max(cells_.size(), stride * columns_.size()));
    splitter_.Release();
    for (size_t row = 0; row < records.size(); ++row) {
      Split(records[row], row, batch);
      for (size_t i = 0; i < columns_.size(); ++i) cells_[i * stride + row] = fields_[columns_[i]];
    }
    for (size_t i = 0; i < columns_.size(); ++i) {
      const std::span cells(&cells_[i * stride], records.size());
      decoders_[i]->Decode(cells, batch.columns.data[i], [&](size_t row, std::string problem) {
        batch.bad_values.push_back({row, i, std::string(cells[row]), std::move(problem)});
      });
    }
  }

 private:
  // Nothing tells which field a stray delimiter is in, so all fields of a bad record are NULL.
  void Split(std::string_view record, size_t row, Batch& batch) {
    size_t count = 0;
    if (!IsAbsent(record)) {
      count = splitter_.Split(record, fields_);
      if (count == fields_.size()) return;
      if (!shape_) shape_.emplace(first_(), layout_.columns, layout_.dialect);
      if (std::optional<std::string> problem = shape_->Problem(record, count)) {
        batch.bad_values.push_back({row, BadValue::kWholeRow, std::string(record), std::move(*problem)});
        count = 0;
      }
    }
    for (; count < fields_.size(); ++count) fields_[count] = {};
  }

  const Layout& layout_;
  FirstRecords first_;
  std::optional<FileShape> shape_;
  FieldSplitter splitter_;
  std::vector<std::string_view> fields_;  // of one record
  std::vector<size_t> columns_;
  std::vector<std::unique_ptr<Decoder>> decoders_;
  std::vector<std::string_view> cells_;  // of all records, by column
};

class FieldsEncoder : public RowEncoder {
 public:
  explicit FieldsEncoder(const Layout& layout)
      : layout_(layout),
        splitter_(layout.dialect),
        cells_(layout.columns.size()),
        fields_(cells_.size()),
        read_back_(cells_.size()) {
    for (const Column& column : layout.columns) {
      encoders_.push_back(
          WithContext("column " + column.name, [&] { return MakeTextEncoder(column.type, layout.text); }));
    }
  }

  Records Encode(DataChunk& rows) override {
    for (size_t i = 0; i < cells_.size(); ++i) {
      try {
        cells_[i] = encoders_[i]->Encode(rows.data[i], rows.size());
      } catch (const RefusedRow& refused) {
        Refuse(refused.row, i, refused.problem);
      }
    }
    records_.Clear();
    for (size_t row = 0; row < rows.size(); ++row) {
      for (size_t i = 0; i < cells_.size(); ++i) fields_[i] = cells_[i][row];
      layout_.dialect.Join(fields_, records_.Bytes());
      records_.EndRecord();
    }
    const Records records = records_.View();
    for (size_t row = 0; row < rows.size(); ++row) {
      if (layout_.framing == Framing::kLines) CheckOneLine(records[row], row);
      if (!layout_.dialect.quote) CheckSplitsBack(records[row], row);
    }
    return records;
  }

 private:
  std::string_view Written(size_t row, size_t column) const {
    return IsAbsent(cells_[column][row]) ? layout_.dialect.null_format : cells_[column][row];
  }

  void CheckOneLine(std::string_view record, size_t row) const {
    if (FindEither(record, '\n', '\r') == std::string_view::npos) return;
    for (size_t i = 0; i < cells_.size(); ++i) {
      if (FindEither(Written(row, i), '\n', '\r') == std::string_view::npos) continue;
      RefuseValue(row, i, "holds a line end, which would break its line",
                  layout_.dialect.quote ? "remove it with regexp_replace, or use ORC" : kEscapeIt);
    }
  }

  void CheckSplitsBack(std::string_view record, size_t row) {
    const size_t count = splitter_.Split(record, read_back_);
    if (count == cells_.size() && !layout_.dialect.last_takes_rest && layout_.dialect.delimiter.size() == 1 &&
        !layout_.dialect.escape) {
      return;
    }
    for (size_t i = 0; i < cells_.size(); ++i) {
      if (read_back_[i].size() == Written(row, i).size()) continue;
      const bool can_escape = !layout_.dialect.escape && layout_.dialect.delimiter.size() == 1;
      RefuseValue(row, i, fmt::format("holds the delimiter {}", Quote(layout_.dialect.delimiter)),
                  can_escape ? kEscapeIt : "give the table another delimiter");
    }
  }

  [[noreturn]] void RefuseValue(size_t row, size_t column, std::string_view problem, std::string_view advice) const {
    Refuse(row, column, fmt::format("the value {} {}; {}", Quote(Written(row, column)), problem, advice));
  }

  [[noreturn]] void Refuse(size_t row, size_t column, std::string_view problem) const {
    throw RefusedRow(row, fmt::format("column {}: {}", layout_.columns[column].name, problem));
  }

  static constexpr std::string_view kEscapeIt = "declare the table with ESCAPED BY '\\\\', or use ORC";

  const Layout& layout_;
  FieldSplitter splitter_;
  std::vector<std::unique_ptr<Encoder>> encoders_;
  std::vector<std::span<const std::string_view>> cells_;
  std::vector<std::string_view> fields_;
  std::vector<std::string_view> read_back_;
  RecordBuffer records_;
};

class FieldsSerde : public RowSerde {
 public:
  explicit FieldsSerde(Layout layout) : layout_(std::move(layout)) {
    const Dialect& dialect = layout_.dialect;
    if (layout_.framing == Framing::kLines && layout_.columns.size() > 1 &&
        FindEither(dialect.delimiter + dialect.null_format, '\n', '\r') != std::string_view::npos) {
      Fail("the delimiter {} and the null format {} must not hold a line end", Quote(dialect.delimiter),
           Quote(dialect.null_format));
    }
    // Making these checks the types against the properties.
    const FieldsEncoder encoder(layout_);
  }

  std::unique_ptr<RowDecoder> NewDecoder(std::span<const size_t> columns, FirstRecords first) const override {
    return std::make_unique<FieldsDecoder>(layout_, columns, std::move(first));
  }

  std::unique_ptr<RowEncoder> NewEncoder() const override { return std::make_unique<FieldsEncoder>(layout_); }

  bool IsBlank(std::string_view line) const override {
    return layout_.columns.size() > 1 && line.find_first_not_of(" \t") == std::string_view::npos &&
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
  Layout layout_;
};

}  // namespace

std::unique_ptr<RowSerde> MakeFieldsSerde(std::vector<Column> columns, TextOptions text, Dialect dialect,
                                          Framing framing) {
  return std::make_unique<FieldsSerde>(Layout{std::move(columns), std::move(text), std::move(dialect), framing});
}

}  // namespace forager::formats
