#include "base/text.h"
#include "hiveql/printing.h"
#include "jobs/datax/datax.h"
#include "jobs/storage/files.h"
#include "jobs/storage/logins.h"
#include "types/scalars.h"
#include "types/storage_classes.h"

namespace forager::jobs::datax {
namespace {

constexpr int64_t kMostFields = 100'000;

std::vector<std::string> PathsOf(const Node& list) {
  std::vector<std::string> paths;
  for (const Node& path : list.Items()) paths.push_back(path.Text());
  return paths;
}

const Node& ColumnsOf(const Node& side) {
  static const Node kAll = Node::Parse(R"(["*"])");
  const Node* list = side.Find("column");
  return list != nullptr && list->Json() != "[]" ? *list : kAll;
}

bool IsAll(const Node& list) { return list.Json() == R"(["*"])" || list.Json() == R"("*")"; }

// `stored` are the file's fields.
std::vector<Field> Choose(const Node& list, const std::vector<Field>& stored, const Conversions& conversions) {
  if (IsAll(list)) return stored;
  std::vector<Field> fields;
  for (const Node& column : list.Items()) {
    const Node* name = column.Find("name");
    if (column.Find("index") == nullptr && column.Find("value") != nullptr) {
      fields.push_back(Constant(column, conversions));
    } else if (column.Find("index") == nullptr && name != nullptr) {
      const auto field =
          std::ranges::find_if(stored, [&](const Field& other) { return EqualsIgnoreCase(other.name, name->Text()); });
      if (field == stored.end())
        name->Refuse("is {}, and the files have no such column; give its index", Quote(name->Text()));
      fields.push_back(Typed(column, *field, conversions));
    } else {
      fields.push_back(Typed(column, stored[column["index"].Integer(0, std::ssize(stored) - 1)], conversions));
    }
  }
  return fields;
}

size_t CountUsed(const Node& list) {
  int64_t count = 1;
  for (const Node& column : list.Items()) {
    if (const Node* index = column.Find("index")) count = std::max(count, index->Integer(0, kMostFields) + 1);
  }
  return count;
}

TextDialect DialectOf(const Node& side) {
  // Files are decompressed by their names.
  side.Choice("compress", "", {"none", "gzip", "bzip2", "snappy", "hadoop-snappy", "lz4", "zstd", "deflate"});
  const Node& csv = side.OrEmpty("csvReaderConfig").Object();
  csv.Ignore({"safetySwitch", "skipEmptyRecords", "captureRawRecord"});
  TextDialect dialect{.delimiter = side.Text("fieldDelimiter", ","),
                      .quote = csv.Text("textQualifier", "\""),
                      .charset = CharsetOf(side),
                      .header_lines = side.Boolean("skipHeader", false) ? 1 : 0,
                      .trims = csv.Boolean("trimWhitespace", true)};
  if (csv.Boolean("useComments", false)) csv["useComments"].Refuse("is true, and forager skips no comment lines");
  if (dialect.delimiter.empty()) side["fieldDelimiter"].Refuse("is empty");
  if (!csv.Boolean("useTextQualifier", true) || CountCodePoints(dialect.delimiter) > 1) dialect.quote.clear();
  if (csv.Integer("escapeMode", 1) == 2) dialect.escape = "\\";
  if (const Node* text = side.Find("nullFormat")) dialect.null_text = text->Text();
  return dialect;
}

// `format` is text, csv, seq or rc.
Source ReadText(const Node& side, const FilePlace& place, std::string_view format, const Conversions& conversions) {
  Source source{place.Find(side["path"], PathsOf(side["path"]))};
  TextDialect dialect = DialectOf(side);
  const Node& list = ColumnsOf(side);
  const bool has_lines = format != "seq" && format != "rc";
  if (IsAll(list) && !has_lines) side.Refuse("must list the columns of such files");
  const size_t count =
      IsAll(list) ? dialect.CountFields(place.FirstLine(source.table, dialect.header_lines)) : CountUsed(list);
  if (!has_lines) dialect.quote.clear();
  dialect.trims = dialect.trims && has_lines;
  dialect.field_count = IsAll(list) ? "exact" : "at.least";
  dialect.Declare(source.table, has_lines ? "TEXTFILE" : "SEQUENCEFILE");
  if (format == "rc")
    source.table.storage = fmt::format("ROW FORMAT SERDE {} STORED AS RCFILE", hiveql::ToLiteral(kColumnarSerDe));
  std::vector<Field> stored;
  for (size_t i = 0; i < count; ++i) {
    const std::string name = fmt::format("field{}", i);
    stored.push_back({name, Kind::kText, dialect.Read(source.table.AddColumn(name, "STRING"))});
  }
  source.fields = Choose(list, stored, conversions);
  return source;
}

// Dates and times go on as the text of their wall clocks.
Field StoredField(const std::string& name, const Type& type, const std::string& column) {
  if (type.IsInteger()) return {name, Kind::kLong, fmt::format("CAST({} AS BIGINT)", column)};
  if (type.kind == TypeKind::kDouble) return {name, Kind::kDouble, column};
  if (type.kind == TypeKind::kBoolean) return {name, Kind::kBoolean, column};
  if (type.kind == TypeKind::kBinary) return {name, Kind::kBytes, column};
  if (!type.IsPrimitive()) return {name, Kind::kJson, fmt::format("to_json({})", column)};
  return {name, type.IsNumeric() ? Kind::kDecimal : Kind::kText, fmt::format("CAST({} AS STRING)", column)};
}

Source ReadColumnar(const Node& side, const FilePlace& place, std::string_view format, const Conversions& conversions) {
  side.Ignore({"fieldDelimiter", "encoding", "nullFormat", "compress", "skipHeader", "parquetSchema"});
  Source source{place.Find(side["path"], PathsOf(side["path"]))};
  const Type row = place.StoredRow(source.table, format);
  source.table.storage = "STORED AS " + ToUpper(format);
  source.table.properties.Set(format == "orc" ? "orc.force.positional.evolution" : "parquet.column.index.access",
                              "true");
  std::vector<Field> stored;
  for (size_t i = 0; i < row.children.size(); ++i) {
    const std::string type = hiveql::ToTypeName(row.children[i]);
    if (type.find("${") != std::string::npos)
      Fail("a field of the column {} has ${{ in its name", Quote(row.field_names[i]));
    stored.push_back(
        StoredField(row.field_names[i], row.children[i], source.table.AddColumn(row.field_names[i], type)));
  }
  source.fields = Choose(ColumnsOf(side), stored, conversions);
  return source;
}

}  // namespace

Source ReadTextFiles(const Node& side, Translation& translation) {
  side.Choice("fileFormat", "", {"text", "csv"});
  return ReadText(side, FilePlace(translation.settings), "text", translation.conversions);
}

FilePlace HdfsOf(const Node& side, const Translation& translation) {
  return {translation.settings, side.Find("hadoopConfig"), &side["defaultFS"],
          DataXLogin(side, "hadoop.security.authentication")};
}

Source ReadHdfs(const Node& side, Translation& translation) {
  const std::string_view format = side["fileType"].Choice({"text", "csv", "orc", "parquet", "rc", "seq"});
  const auto read = format == "orc" || format == "parquet" ? ReadColumnar : ReadText;
  return read(side, HdfsOf(side, translation), format, translation.conversions);
}

}  // namespace forager::jobs::datax
