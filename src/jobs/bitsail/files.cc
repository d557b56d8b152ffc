#include "jobs/storage/files.h"

#include <map>

#include "base/text.h"
#include "hiveql/printing.h"
#include "jobs/bitsail/bitsail.h"
#include "types/storage_classes.h"

namespace forager::jobs::bitsail {
namespace {

// The keys of JSON objects that a job reads, where a name with dots is a path.
struct JsonKeys {
  // Returns the expression of the value.
  std::string Add(const Node& name) {
    constexpr size_t kDeepest = 20;
    const std::vector<std::string_view> path = SplitAt(name.Text(), '.');
    if (path.size() > kDeepest || name.Text().find("${") != std::string::npos || std::ranges::count(path, "") > 0) {
      name.Refuse("is {}, which cannot name a column", Quote(name.Text()));
    }
    std::vector<std::string> steps;
    JsonKeys* keys = this;
    for (const std::string_view key : path) {
      if (keys->is_read) name.Refuse("lies within another column; read either the whole or its parts");
      keys = &keys->parts[steps.emplace_back(hiveql::ToName(ToLower(key)))];
    }
    if (!keys->parts.empty()) name.Refuse("holds another column; read either the whole or its parts");
    keys->is_read = true;
    return Join(steps, ".");
  }

  std::string Type() const {
    std::vector<std::string> fields;
    for (const auto& [name, part] : parts) fields.push_back(fmt::format("{}: {}", name, part.Type()));
    return parts.empty() ? "STRING" : fmt::format("STRUCT<{}>", Join(fields, ", "));
  }

  std::map<std::string, JsonKeys> parts;
  bool is_read = false;
};

std::vector<std::string> DeclareJson(std::span<const Node> columns, Definition& table) {
  JsonKeys keys;
  std::vector<std::string> values;
  for (const Node& column : columns) values.push_back(keys.Add(column["name"]));
  for (const auto& [name, part] : keys.parts) table.AddColumnAsWritten(name, part.Type());
  table.storage = "STORED AS JSONFILE";
  return values;
}

std::vector<std::string> DeclareCsv(const Node& side, std::span<const Node> columns, bool is_plain, Definition& table) {
  TextDialect dialect{.delimiter = side.Text("csv_delimiter", ","),
                      .quote = side.Text("csv_quote", ""),
                      .escape = side.Text("csv_escape", ""),
                      .field_count = "at.least"};
  if (const Node* text = side.Find("csv_with_null_string")) dialect.null_text = text->Text();
  if (dialect.delimiter.empty()) side["csv_delimiter"].Refuse("is empty");
  if (is_plain) {
    if (columns.size() > 1) side["columns"].Refuse("must be one column, since the content is plain");
    dialect = {};
    table.properties.Set("serialization.last.column.takes.rest", "true");
  }
  dialect.Declare(table);
  std::vector<std::string> values;
  for (const Node& column : columns) {
    const std::string value = dialect.Read(table.AddColumn(column["name"].Text(), "STRING"));
    values.push_back(is_plain || !dialect.quote.empty() ? value : fmt::format("unescape_csv({})", value));
  }
  return values;
}

Source Read(const Node& side, Definition table, std::string_view content, int64_t header_lines,
            Conversions conversions) {
  side.Ignore({"case_insensitive", "csv_delimiter", "csv_quote", "csv_escape", "csv_with_null_string"});
  conversions.bad_values_are_null = side.Boolean("convert_error_column_as_null", false);
  conversions.more_patterns.emplace_back("millis");
  const std::span<const Node> columns = side["columns"].Items();
  const std::vector<std::string> values =
      content == "json" ? DeclareJson(columns, table) : DeclareCsv(side, columns, content == "plain", table);
  if (header_lines > 0) table.properties.Set("skip.header.line.count", std::to_string(header_lines));
  Source source{std::move(table)};
  for (size_t i = 0; i < columns.size(); ++i)
    source.fields.push_back(conversions.As(TypeOf(columns[i]), {columns[i]["name"].Text(), Kind::kText, values[i]}));
  return source;
}

}  // namespace

Source ReadLocalFiles(const Node& side, Translation& translation) {
  const Node& path = side["file_path"];
  return Read(side, FilePlace(translation.settings).Find(path, {path.Text()}),
              side.Choice("content_type", "csv", {"csv", "json", "plain"}),
              side.Boolean("skip_first_line", false) ? 1 : 0, translation.conversions);
}

Source ReadHadoopFiles(const Node& side, Translation& translation) {
  side.Choice("hadoop_inputformat_class", "", {kTextInputFormat});
  const Node& list = side["path_list"];
  const std::vector<std::string_view> paths = SplitAt(list.Text(), ',');
  const FilePlace place(translation.settings, side.Find("hadoop_conf"), side.Find("defaultFS"));
  return Read(side, place.Find(list, {paths.begin(), paths.end()}),
              side["content_type"].Choice({"csv", "json", "plain"}), side.Integer("skip_lines", 0, 0),
              translation.conversions);
}

}  // namespace forager::jobs::bitsail
