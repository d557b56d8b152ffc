#include "base/text.h"
#include "hiveql/printing.h"
#include "jobs/datax/datax.h"
#include "jobs/storage/made_up.h"

namespace forager::jobs::datax {
namespace {

using hiveql::ToLiteral;

Target InFolder(const Node& side, const FilePlace& place) {
  return place.Write(side["path"], side["fileName"], side["writeMode"].Choice({"truncate", "append", "nonConflict"}));
}

// As in DataX, a value may be the same as the text for NULL.
void AddTexts(Target& target, Record record, TextDialect dialect, const Conversions& conversions) {
  const std::string null_text = ToLiteral(std::exchange(dialect.null_text, std::nullopt).value_or(""));
  dialect.Declare(*target.table);
  for (const Field& field : record) {
    target.table->AddColumn(field.name, "STRING");
    target.values.push_back(fmt::format("coalesce({}, {})", conversions.To(Kind::kText, field), null_text));
  }
}

std::string DelimiterOf(const Node& side, std::string_view fallback) {
  std::string delimiter = side.Text("fieldDelimiter", fallback);
  if (delimiter.empty()) side["fieldDelimiter"].Refuse("is empty");
  return delimiter;
}

void AddTyped(const Node& column, const Field& value, const Conversions& conversions, Target& target) {
  const ColumnType type = ColumnType::Of(column["type"]);
  if (type.parameters.find_first_not_of("0123456789, ") != std::string::npos || type.kind == Kind::kJson) {
    column["type"].Refuse("is nested, which hdfswriter does not write; say string for its JSON");
  }
  const bool is_plain = type.kind != Kind::kText && type.name != "time";
  const std::string digits =
      type.kind != Kind::kDecimal ? "" : fmt::format("({})", type.parameters.empty() ? "38,18" : type.parameters);
  target.table->AddNamedColumn(column["name"], is_plain ? ToUpper(type.name) + digits : "STRING");
  std::string sql = conversions.To(is_plain ? type.kind : Kind::kText, value);
  if (is_plain && type.kind == Kind::kTime)
    sql = fmt::format("from_utc_timestamp({}, {})", sql, ToLiteral(conversions.zone));
  target.values.push_back(type.name == "date" ? fmt::format("to_date({})", sql) : sql);
}

}  // namespace

Target WriteTextFiles(const Node& side, Record record, Translation& translation) {
  Target target = InFolder(side, FilePlace(translation.settings));
  TextDialect dialect{
      .delimiter = DelimiterOf(side, ","), .null_text = side.Text("nullFormat", "null"), .charset = CharsetOf(side)};
  if (side.Choice("fileFormat", "text", {"text", "csv"}) == "csv") dialect.quote = "\"";
  if (const Node* header = side.Find("header"); header != nullptr && header->Json() != "[]") {
    std::vector<std::string> names;
    for (const Node& name : PairedColumns(*header, record)) names.push_back(name.Text());
    target.table->properties.Set("forager.header.names", Join(names, "\n"));
    dialect.header_lines = 1;
  }
  const Node* format = side.Find("format");
  const Node* date_format = side.Find("dateFormat");
  AddTexts(target, record, dialect, translation.conversions.WithPattern(date_format != nullptr ? date_format : format));
  Compress(target, side.Find("compress"));
  return target;
}

Target WriteHdfs(const Node& side, Record record, Translation& translation) {
  Target target = InFolder(side, HdfsOf(side, translation));
  const std::string_view format = side["fileType"].Choice({"text", "orc", "parquet"});
  const TextDialect dialect{
      .delimiter = DelimiterOf(side, ","), .null_text = side.Text("nullFormat", "\\N"), .charset = CharsetOf(side)};
  if (format == "text") {
    dialect.Declare(*target.table);
    Compress(target, side.Find("compress"));
  } else if (format == "orc") {
    target.table->properties.Set(
        "orc.compress", std::string(side.Choice("compress", "NONE", {"NONE", "SNAPPY", "ZLIB", "LZ4", "ZSTD"})));
  } else {
    const std::string_view codec = side.Choice("compress", "SNAPPY", {"NONE", "SNAPPY", "GZIP", "ZSTD"});
    target.table->properties.Set("parquet.compression", std::string(codec == "NONE" ? "UNCOMPRESSED" : codec));
  }
  if (format != "text") target.table->storage = "STORED AS " + ToUpper(format);
  for (size_t i = 0; const Node& column : PairedColumns(side["column"], record))
    AddTyped(column, record[i++], translation.conversions, target);
  return target;
}

Target WriteStream(const Node& side, Record record, Translation& translation) {
  const TextDialect dialect{.delimiter = DelimiterOf(side, "\t"), .null_text = "null", .charset = CharsetOf(side)};
  const bool prints = side.Boolean("print", true);
  const bool has_name = !side.Text("fileName", "").empty();
  if (side.Text("path", "").empty() || !has_name) {
    return prints
               ? Target{.values = {JoinedText(record, translation.conversions, dialect.delimiter, *dialect.null_text)}}
               : Nowhere(record);
  }
  Target target = FilePlace(translation.settings).Write(side["path"], side["fileName"], "truncate");
  AddTexts(target, record, dialect, translation.conversions);
  return target;
}

}  // namespace forager::jobs::datax
