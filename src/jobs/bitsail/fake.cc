// The fake source and the print sink.
#include <map>

#include "base/text.h"
#include "hiveql/printing.h"
#include "jobs/bitsail/bitsail.h"
#include "jobs/storage/made_up.h"
#include "types/scalars.h"
#include "types/zones.h"

namespace forager::jobs::bitsail {
namespace {

using hiveql::ToLiteral;

constexpr int64_t kTextLength = 12;

struct Ranges {
  int64_t lowest;
  int64_t highest;
  int64_t first_milli;
  int64_t last_milli;
};

int64_t MilliOf(const Node& side, std::string_view key, std::string_view fallback, const Conversions& conversions) {
  const std::optional<Int128> time = ParseTimestamp(side.Text(key, fallback));
  if (!time) side[key].Refuse("must be a time in the form yyyy-MM-dd HH:mm:ss");
  return static_cast<int64_t>(ToInstant(*time, FindZone(conversions.zone)) / kNanosPerMilli);
}

Ranges RangesOf(const Node& side, const Conversions& conversions) {
  Ranges ranges = {side.Integer("lower_limit", 0), side.Integer("upper_limit", 10'000'000),
                   MilliOf(side, "from_timestamp", "1970-01-01 00:00:00", conversions),
                   MilliOf(side, "to_timestamp", "2077-07-07 07:07:07", conversions)};
  if (ranges.lowest > ranges.highest || ranges.first_milli > ranges.last_milli)
    side.Refuse("has a range that ends before it starts");
  return ranges;
}

ColumnType PartType(const Node& column, std::string_view name) {
  return ColumnType::Of(Node::Parse(name.find_first_of("\"\\") == std::string_view::npos && !Trim(name).empty()
                                        ? fmt::format("\"{}\"", name)
                                        : "\"string\"",
                                    column["type"].Path()));
}

std::string RandomValue(const Node& column, const ColumnType& type, const Ranges& ranges);

// A list of two items, or a map of one entry.
std::string RandomJson(const Node& column, const ColumnType& type, const Ranges& ranges) {
  if (std::ranges::count(type.parameters, '<') > 5) column["type"].Refuse("nests too deeply");
  const auto json = [&](const ColumnType& part) {
    const std::string value = RandomValue(column, part, ranges);
    return part.kind == Kind::kJson ? value : fmt::format("to_json({})", value);
  };
  if (type.name == "array")
    return fmt::format("concat('[', {0}, ',', {0}, ']')", json(PartType(column, type.parameters)));
  const size_t comma = std::min(type.parameters.find(','), type.parameters.size());
  const std::string key = RandomValue(column, PartType(column, type.parameters.substr(0, comma)), ranges);
  return fmt::format("concat('{{', to_json(CAST({} AS STRING)), ':', {}, '}}')", key,
                     json(PartType(column, type.parameters.substr(std::min(comma + 1, type.parameters.size())))));
}

std::string RandomValue(const Node& column, const ColumnType& type, const Ranges& ranges) {
  const int64_t most = type.name == "tinyint"    ? INT8_MAX
                       : type.name == "smallint" ? INT16_MAX
                       : type.name == "int"      ? INT32_MAX
                                                 : INT64_MAX;
  switch (type.kind) {
    case Kind::kLong:
      return RandomLong(std::clamp(ranges.lowest, -most, most), std::clamp(ranges.highest, -most, most));
    case Kind::kDouble:
      return RandomDouble(ranges.lowest, ranges.highest);
    case Kind::kDecimal:
      return fmt::format("CAST(CAST({} AS DECIMAL(38,2)) AS STRING)", RandomDouble(ranges.lowest, ranges.highest));
    case Kind::kBoolean:
      return "(rand() < 0.5D)";
    case Kind::kTime:
      return fmt::format("CAST({} AS TIMESTAMP)", RandomLong(ranges.first_milli, ranges.last_milli));
    case Kind::kBytes:
      return fmt::format("unhex({})", RandomText(std::to_string(kTextLength)));
    case Kind::kJson:
      return RandomJson(column, type, ranges);
    default:
      return RandomText(std::to_string(type.name == "objectid" ? 24 : kTextLength));
  }
}

Field UniqueValue(const std::string& name, const ColumnType& type, const Ranges& ranges) {
  if (type.kind == Kind::kTime) {
    return {name, type.kind,
            fmt::format("CAST({}L + {} * {} AS TIMESTAMP)", ranges.first_milli, kRowNumber,
                        type.name == "date" ? kMillisPerDay : 1000)};
  }
  if (type.name == "objectid") return {name, Kind::kText, fmt::format("lpad({}, 24, '0')", kRowNumber)};
  return {name, Kind::kLong, fmt::format("({} + {}L)", kRowNumber, ranges.lowest)};
}

}  // namespace

Source ReadFake(const Node& side, Translation& translation) {
  const Conversions& conversions = translation.conversions;
  side.Ignore({"use_bitsail_type"});
  const bool is_legacy = side["class"].Text().find(".legacy.") != std::string::npos;
  const Node* null_rate = side.Find("random_null_rate");
  const double nulls = null_rate != nullptr
                           ? null_rate->Real()
                           : static_cast<double>(side.Integer("null_percentage", is_legacy ? 10 : 0, 0)) / 100;
  const Ranges ranges = RangesOf(side, conversions);
  const std::string unique_list = side.Text("unique_fields", "");
  std::set<std::string_view> unique;
  for (const std::string_view name : SplitAt(unique_list, ',')) unique.insert(Trim(name));
  std::map<std::string, std::string> fixed;
  if (const Node* list = side.Find("columns_with_fixed_value"); list != nullptr && list->Json() != "[]") {
    for (const Node& item : list->Items()) fixed[item["name"].Text()] = ToLiteral(item["fixed_value"].Text());
  }

  Source source{MadeUpRows(side.Integer("total_count", 10'000, 0))};
  for (const Node& column : side["columns"].Items()) {
    const std::string& name = column["name"].Text();
    const ColumnType type = TypeOf(column);
    const std::string properties = ToLower(column.Text("properties", ""));
    Field field = {name, type.kind, RandomValue(column, type, ranges)};
    if (const Node* value = column.Find("defaultValue")) fixed.emplace(name, ToLiteral(value->Text()));
    if (fixed.contains(name)) {
      field = {name, Kind::kText, fixed[name]};
    } else if (unique.contains(name) || properties.find("unique") != std::string::npos) {
      field = UniqueValue(name, type, ranges);
    } else if (nulls > 0 && properties.find("not_null") == std::string::npos) {
      field.sql = fmt::format("if(rand() < {}D, NULL, {})", nulls, field.sql);
    }
    source.fields.push_back(conversions.As(type, field));
  }
  return source;
}

Target Print(const Node& side, Record record, Translation& translation) {
  side.Ignore({"batch_size"});
  const Node* list = side.Find("columns");
  const std::span<const Node> columns = list != nullptr ? PairedColumns(*list, record) : std::span<const Node>();
  std::vector<std::string> parts;
  for (size_t i = 0; i < record.size(); ++i) {
    const Field field = columns.empty() ? record[i] : translation.conversions.As(TypeOf(columns[i]), record[i]);
    parts.push_back(ToLiteral(
        fmt::format(R"({}"{}":")", i == 0 ? "[" : "\",", columns.empty() ? field.name : columns[i]["name"].Text())));
    parts.push_back(fmt::format("coalesce({}, 'null')", translation.conversions.To(Kind::kText, field)));
  }
  const std::string line = fmt::format(R"(concat({}, '"]'))", Join(parts, ", "));
  const int64_t every = side.Integer("sample_limit", 5, 1);
  return {.values = {side.Boolean("sample_write", false) ? fmt::format("sample({}, {})", every, line) : line}};
}

}  // namespace forager::jobs::bitsail
