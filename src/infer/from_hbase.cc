#include <algorithm>
#include <map>

#include "base/error.h"
#include "base/text.h"
#include "hbase/client/sample.h"
#include "hiveql/namer.h"
#include "infer/cells.h"
#include "infer/infer.h"
#include "infer/names.h"
#include "types/storage_classes.h"

namespace forager::infer {
namespace {

struct FamilyShape {
  static constexpr size_t kMostQualifiers = 5000;

  void Add(const hbase::Cell& cell) {
    if (last_row != cell.row) ++rows;
    last_row = cell.row;
    qualifiers.Add(cell.qualifier);
    values.Add(cell.value);
    if (columns.size() < kMostQualifiers) columns[std::string(cell.qualifier)].Add(cell.value);
  }

  // A mapping has no way to escape its own punctuation.
  bool IsMap() const {
    const auto is_unmappable = [](const auto& column) {
      const std::string& name = column.first;
      return name.empty() || name.find_first_of(",:#") != std::string::npos || name.ends_with(".*") ||
             Trim(name) != name;
    };
    const size_t like_values =
        std::ranges::count_if(columns, [](const auto& column) { return LooksLikeValue(column.first); });
    return std::ranges::any_of(columns, is_unmappable) ||
           KeysAreData(columns.size(), like_values, values.Count(), rows);
  }

  std::map<std::string, CellShape> columns;
  CellShape qualifiers;
  CellShape values;
  uint64_t rows = 0;
  std::string last_row;
};

// Keys that look like numbers are seldom meant as such, and as text they keep their order.
CellShape::Guess GuessKey(const CellShape& shape) {
  CellShape::Guess guess = shape.Conclude();
  if (!guess.binary) guess.type = {TypeKind::kString};
  return guess;
}

}  // namespace

uint64_t InferFromHBase(const Request& request, const Settings& settings, Table& table) {
  std::string_view text = std::string_view(request.source).substr(request.source.find(':') + 1);
  if (text.starts_with("//")) text.remove_prefix(2);
  const hbase::TableName name = hbase::TableName::Parse(text);
  hbase::Cluster cluster(settings);
  const std::optional<hbase::Schema> schema = cluster.Describe(name);
  if (!schema) Fail("HBase has no table {}", name.Text());

  std::map<std::string, FamilyShape, std::less<>> families;
  for (const hbase::Family& family : schema->families) families[family.name];
  CellShape keys;
  const uint64_t rows = hbase::SampleCells(cluster, name, {}, request.sample, [&](const hbase::Cell& cell) {
    keys.Add(cell.row);
    families[std::string(cell.family)].Add(cell);
  });

  hiveql::Namer namer;
  std::vector<std::string> entries;
  const auto add = [&](std::string_view key, const std::string& entry, const CellShape::Guess& guess) {
    table.columns.push_back({namer.NameFor(key), guess.type, guess.remark});
    entries.push_back(entry + (guess.binary ? "#b" : ""));
  };
  add("key", ":key", {.type = GuessKey(keys).type, .binary = GuessKey(keys).binary});
  for (const auto& [family, shape] : families) {
    if (!shape.IsMap()) {
      for (const auto& [qualifier, cells] : shape.columns) add(qualifier, family + ":" + qualifier, cells.Conclude());
      continue;
    }
    const CellShape::Guess key = GuessKey(shape.qualifiers);
    const CellShape::Guess value = shape.values.Conclude();
    const std::string storage =
        key.binary || value.binary ? fmt::format("#{}:{}", key.binary ? 'b' : 's', value.binary ? 'b' : 's') : "";
    add(family, family + ":" + storage, {.type = Type::Map(key.type, value.type), .remark = value.remark});
  }
  table.name = name.name;
  table.handler = kHBaseHandler;
  table.storage.serde_properties.Set("hbase.columns.mapping", Join(entries, ","));
  table.properties.Set("hbase.table.name", name.Text());
  return rows;
}

}  // namespace forager::infer
