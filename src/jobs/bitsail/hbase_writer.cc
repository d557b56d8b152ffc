#include <algorithm>

#include "base/text.h"
#include "jobs/bitsail/bitsail.h"
#include "jobs/bitsail/row_key.h"
#include "jobs/storage/hbase.h"

namespace forager::jobs::bitsail {
namespace {

// What tells the two classes apart. Both functions give an expression.
struct Style {
  std::string_view null_mode;
  std::string (*key_text)(const Conversions&, const Field&, const ColumnType&);
  // Nothing if the cell is the text above.
  std::optional<std::string> (*bytes)(const Conversions&, const Field&, const ColumnType&);
};

// A time, or a count that is stored as it is.
std::string Millis(const Conversions& conversions, const Field& value) {
  if (value.kind != Kind::kText) return conversions.To(Kind::kLong, value);
  Conversions lenient = conversions;
  lenient.more_patterns.emplace_back("millis");
  return fmt::format("unix_millis({})", lenient.To(Kind::kTime, value));
}

std::string TextAsRead(const Conversions& conversions, const Field& value, const ColumnType&) {
  return conversions.To(Kind::kText, value);
}

std::optional<std::string> BinaryCell(const Conversions& conversions, const Field& value, const ColumnType& type) {
  switch (type.kind) {
    case Kind::kLong:
    case Kind::kDouble:
    case Kind::kBoolean:
      return FixedWidthValue(conversions, value, type);
    case Kind::kDecimal:
      return conversions.Exact(
          fmt::format("decimal_to_bytes({})",
                      conversions.To(value.kind == Kind::kTime ? Kind::kDecimal : Kind::kText, value)),
          value, "is not a number");
    case Kind::kTime:
      return fmt::format("to_bytes({})", Millis(conversions, value));
    case Kind::kBytes:
      return conversions.To(Kind::kBytes, value);
    default:
      return std::nullopt;
  }
}

// As Java prints the value of the column's type.
std::string TextAsConverted(const Conversions& conversions, const Field& value, const ColumnType& type) {
  if (type.name == "timestamp") return fmt::format("CAST({} AS STRING)", Millis(conversions, value));
  Field converted = conversions.As(type, value);
  if (type.kind == Kind::kLong && type.name != "bigint") converted.sql = conversions.Cast(converted, "INT");
  if (type.name == "date") return fmt::format("format_timestamp({}, 'local', 'yyyy-MM-dd')", converted.sql);
  if (type.kind == Kind::kDecimal) return fmt::format("double_text({})", converted.sql);
  if (type.kind == Kind::kDouble) return fmt::format("CAST({} AS STRING)", converted.sql);
  return conversions.To(Kind::kText, converted);
}

std::optional<std::string> TextCell(const Conversions& conversions, const Field& value, const ColumnType& type) {
  return type.kind == Kind::kBytes ? std::optional(conversions.To(Kind::kBytes, value)) : std::nullopt;
}

Target Write(const Node& side, Record record, const Conversions& conversions, const Style& style) {
  HBaseTable table(side["table"], side["hbase_conf"]);
  const std::span<const Node> columns = PairedColumns(side["columns"], record);
  const auto field_at = [&](size_t i) {
    return Field{columns[i]["name"].Text(), record[i].kind, record[i].sql, record[i].type};
  };
  std::vector<std::string> names;
  for (const Node& column : columns) names.push_back(column["name"].Text());

  std::set<size_t> in_key;
  std::vector<std::string> values = {RowKeyExpression(side["row_key_column"], [&](const std::string& name) {
    const size_t index = std::ranges::find(names, name) - names.begin();
    if (index == names.size()) Fail("{} is not among the columns{}", Quote(name), DidYouMean(name, names));
    in_key.insert(index);
    return style.key_text(conversions, field_at(index), TypeOf(columns[index]));
  })};
  if (in_key.size() == columns.size())
    side["row_key_column"].Refuse(
        "uses every column, and those are not stored as cells; HBase holds no row without one");

  const std::string charset = CharsetOf(side);
  for (size_t i = 0; i < columns.size(); ++i) {
    if (in_key.contains(i)) continue;
    const ColumnType type = TypeOf(columns[i]);
    table.AddCell(CellName::Of(columns[i]["name"]));
    const std::optional<std::string> bytes = style.bytes(conversions, field_at(i), type);
    values.push_back(
        bytes ? *bytes
              : conversions.Encoded({names[i], Kind::kText, style.key_text(conversions, field_at(i), type)}, charset));
  }

  const Node& version = side.OrEmpty("version_column");
  const Node* timestamp = version.Find("value");
  if (const Node* index = version.Find("index")) {
    const Field value = field_at(index->Integer(0, std::ssize(columns) - 1));
    table.AddTimestamp();
    values.push_back(VersionValue(conversions, {value.name, Kind::kLong, Millis(conversions, value)}));
    timestamp = nullptr;
  }
  return HBaseTarget(std::move(table), std::move(values),
                     {.empty_nulls = side.Choice("null_mode", style.null_mode, {"skip", "empty"}) == "empty",
                      .wal = side.Find("wal_flag"),
                      .buffer_size = side.Find("write_buffer_size"),
                      .timestamp = timestamp,
                      .bulk_load = side.Boolean("bulk_load", false)});
}

}  // namespace

Target WriteHBaseBinary(const Node& side, Record record, Translation& translation) {
  return Write(side, record, translation.conversions, {"empty", TextAsRead, BinaryCell});
}

Target WriteHBaseText(const Node& side, Record record, Translation& translation) {
  return Write(side, record, translation.conversions, {"skip", TextAsConverted, TextCell});
}

}  // namespace forager::jobs::bitsail
