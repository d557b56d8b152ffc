#include "formats/serdes/file_shape.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.h"

namespace forager::formats {
namespace {

constexpr std::string_view kUseCsv = "for quoted CSV use ROW FORMAT SERDE 'org.apache.hadoop.hive.serde2.OpenCSVSerde'";

struct Tally {
  size_t fewer = 0;
  size_t exact = 0;
  size_t more = 0;
};

Tally Count(const std::vector<std::string>& records, size_t columns, const Dialect& dialect) {
  FieldSplitter splitter(dialect);
  std::vector<std::string_view> fields(columns);
  Tally tally;
  for (const std::string& record : records) {
    const size_t count = splitter.Split(record, fields);
    ++(count == columns                                            ? tally.exact
       : count < columns || count == FieldSplitter::kUnclosedQuote ? tally.fewer
                                                                   : tally.more);
  }
  return tally;
}

std::string OtherDialect(const std::vector<std::string>& records, const std::vector<Column>& columns,
                         const Dialect& dialect) {
  const auto fits = [&](const std::string& delimiter, std::optional<char> quote) {
    const Dialect other{.delimiter = delimiter, .quote = quote, .escape = quote};
    return Count(records, columns.size(), other).exact * 10 > records.size() * 9;
  };
  if (!dialect.quote && fits(dialect.delimiter, '"')) return std::string(kUseCsv);
  if (columns.size() == 1) return "";
  if (dialect.declared.size() > 1 && fits(dialect.declared, {})) {
    return fmt::format(
        "Hive takes one byte of {}; use ROW FORMAT SERDE 'org.apache.hadoop.hive.serde2.MultiDelimitSerDe'",
        Quote(dialect.declared));
  }
  // An old file of one text column may well have one punctuation mark in every value.
  const bool may_be_old = columns.size() == 2 && columns[0].type.IsText();
  for (const char delimiter : std::string_view(may_be_old ? "\1\t" : "\1\t,;|")) {
    if (dialect.delimiter == std::string{delimiter} || (!fits({delimiter}, {}) && !fits({delimiter}, '"'))) continue;
    return fmt::format("the file's delimiter seems to be {}, and the table's is {}", Quote({&delimiter, 1}),
                       Quote(dialect.delimiter));
  }
  return "";
}

}  // namespace

FileShape::FileShape(const std::vector<std::string>& first_records, const std::vector<Column>& columns,
                     const Dialect& dialect)
    : columns_(columns.size()), dialect_(dialect) {
  const Tally tally = Count(first_records, columns_, dialect);
  if (tally.exact * 10 >= first_records.size()) return;
  wider_ = tally.more > 0 && tally.more >= tally.fewer;
  other_dialect_ = OtherDialect(first_records, columns, dialect);
}

std::optional<std::string> FileShape::Problem(std::string_view record, size_t fields) const {
  if (fields == FieldSplitter::kUnclosedQuote && other_dialect_.empty()) {
    return "has a quote that does not close; a value cannot span lines, and an escape before a quote hides it";
  }
  if (other_dialect_.empty() && (fields < columns_ || wider_)) {
    const bool allowed =
        fields < columns_ ? dialect_.width == Dialect::Width::kAny : dialect_.width != Dialect::Width::kExact;
    if (allowed) return std::nullopt;
    return fmt::format("has {}, not {}", Counted(fields, "field"), columns_);
  }
  std::string advice = other_dialect_;
  if (advice.empty()) {
    const bool quoted = !dialect_.quote && record.find('"') != std::string_view::npos;
    advice = fmt::format("a value holds the delimiter {}; {}", Quote(dialect_.delimiter),
                         quoted           ? kUseCsv
                         : dialect_.quote ? "put it in quotes"
                                          : "escape it, or set 'serialization.last.column.takes.rest'='true'");
  }
  if (fields == FieldSplitter::kUnclosedQuote) return "has a quote that does not close: " + advice;
  return fmt::format("has {} but the table has {}: {}", Counted(fields, "field"), Counted(columns_, "column"), advice);
}

}  // namespace forager::formats
