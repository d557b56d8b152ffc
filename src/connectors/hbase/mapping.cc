// hbase.columns.mapping has one entry for each column, with commas between them:
//
//   entry     target [# storage]
//   target    :key  |  :timestamp  |  family:qualifier  |  family:  |  family:prefix.*
//   storage   one word, or for a MAP two with a colon between: -, or the start of "string" or of "binary"
#include "connectors/hbase/mapping.h"

#include <algorithm>
#include <set>

#include "base/error.h"
#include "base/text.h"
#include "connectors/hbase/cell_decoder.h"
#include "formats/encodings/hbase_bytes.h"
#include "io/url.h"

namespace forager::connectors {
namespace {

using Kind = MappedColumn::Kind;
using Entries = std::vector<std::string_view>;

constexpr std::string_view kDefaultFamily = "f";

std::string_view TargetOf(std::string_view entry) { return entry.substr(0, entry.find('#')); }

// With the key put first if no entry names it.
Entries SplitEntries(std::string_view text) {
  Entries entries = SplitAt(text, ',');
  for (std::string_view& entry : entries) entry = Trim(entry);
  while (!entries.empty() && entries.back().empty()) entries.pop_back();
  if (std::ranges::count(entries, ":key", TargetOf) == 0) entries.insert(entries.begin(), ":key");
  return entries;
}

// The columns beside the entries; of a long mapping, only the first ones and those around `focus`.
std::string SideBySide(const std::vector<Column>& columns, const Entries& entries, size_t focus) {
  constexpr size_t kReach = 15;
  constexpr size_t kWidth = 40;
  std::string text = fmt::format("\n  {:>4}  {:<{}}  {}", "", "column", kWidth, "entry");
  for (size_t i = 0; i < std::max(columns.size(), entries.size()); ++i) {
    if (i >= kReach && (i + kReach < focus || i > focus + kReach)) {
      if (!text.ends_with("...")) text += "\n        ...";
      continue;
    }
    const std::string column = i < columns.size() ? columns[i].name + " " + columns[i].type.Name() : "(none)";
    text += fmt::format("\n  {:>4}  {:<{}}  {}", i + 1, column, kWidth, i < entries.size() ? entries[i] : "(none)");
  }
  return text;
}

bool DefaultsToBinary(const Settings& properties) {
  const std::string storage = ToLower(Trim(properties.Get("hbase.table.default.storage.type")));
  if (!storage.empty() && storage != "string" && storage != "binary") {
    Fail("hbase.table.default.storage.type is {}; set it to string or binary", Quote(storage));
  }
  return storage == "binary";
}

void RefuseJavaClasses(const Settings& properties) {
  for (const auto& [name, value] : properties.Entries()) {
    const bool names_class = name == "hbase.composite.key.factory" || name == "hbase.composite.key.class" ||
                             name == "hbase.struct.serialization.class";
    const bool serialized = name.ends_with(".serialization.type") && !Trim(value).empty();
    if (names_class || serialized || (name == "hbase.struct.autogenerate" && properties.GetBool(name, false))) {
      Fail(
          "{}={} needs Java classes or Avro, which forager cannot run; remove it and declare the column BINARY with #b",
          name, Quote(value, 200));
    }
  }
}

class Parser {
 public:
  explicit Parser(Mapping& mapping)
      : mapping_(mapping),
        binary_default_(DefaultsToBinary(mapping.properties)),
        prefixes_(mapping.properties.GetBool("hbase.columns.mapping.regex.matching", true)),
        escaped_(mapping.properties.GetBool("hbase.columns.mapping.escaped", false)) {}

  void Add(const Column& column, std::string_view entry) {
    const std::string_view target = TargetOf(entry);
    MappedColumn& mapped = Append(column);
    ReadTarget(mapped, target);
    ReadStorage(mapped, entry.substr(std::min(entry.size(), target.size() + 1)));
  }

  // With no mapping, the first column is the key and the others are cells named after them.
  void AddUnmapped(const Column& column) {
    MappedColumn& mapped = Append(column);
    if (mapping_.columns.size() == 1) {
      mapped.kind = Kind::kKey;
    } else {
      mapped.qualifier = column.name;
      families_.back() = kDefaultFamily;
    }
    ReadStorage(mapped, "");
  }

  void Finish() {
    std::set<std::string_view> names(families_.begin(), families_.end());
    names.erase("");
    if (names.empty() && !mapping_.all_rows)
      Fail("the table maps no cell, and HBase holds no row without one; add a column");
    mapping_.families.assign(names.begin(), names.end());
    for (size_t i = 0; i < families_.size(); ++i) {
      mapping_.columns[i].family =
          std::ranges::lower_bound(mapping_.families, families_[i]) - mapping_.families.begin();
    }
  }

 private:
  MappedColumn& Append(const Column& column) {
    families_.emplace_back();
    return mapping_.columns.emplace_back(MappedColumn{.name = column.name, .type = column.type});
  }

  void ReadTarget(MappedColumn& column, std::string_view target) {
    const size_t index = mapping_.columns.size() - 1;
    if (target == ":key") {
      if (std::exchange(has_key_, true)) Fail("is a second :key");
      column.kind = Kind::kKey;
      mapping_.key = index;
    } else if (target == ":timestamp") {
      if (mapping_.timestamp) Fail("is a second :timestamp");
      if (column.type.kind != TypeKind::kBigInt && column.type.kind != TypeKind::kTimestamp) {
        Fail("needs a BIGINT or TIMESTAMP column");
      }
      column.kind = Kind::kTimestamp;
      mapping_.timestamp = index;
    } else {
      ReadCells(column, target);
    }
  }

  void ReadCells(MappedColumn& column, std::string_view target) {
    const std::vector<std::string_view> parts = SplitAt(target, ':');
    if (parts.size() != 2 || parts[0].empty()) Fail("is not family:qualifier, family:, :key or :timestamp");
    if (parts[0].size() > INT8_MAX) Fail("has a family name of over {} bytes", INT8_MAX);
    families_.back() = escaped_ ? io::Unescape(parts[0]) : parts[0];
    const bool is_prefix = prefixes_ && parts[1].ends_with(".*");
    column.qualifier = parts[1].substr(0, parts[1].size() - (is_prefix ? 2 : 0));
    if (escaped_) column.qualifier = io::Unescape(column.qualifier);
    if (!is_prefix && !parts[1].empty()) return;
    column.kind = Kind::kMap;
    if (column.type.kind != TypeKind::kMap || !column.type.children[0].IsPrimitive()) {
      Fail("stands for many cells, so it needs a MAP column with a primitive key; for one cell, name its qualifier");
    }
  }

  void ReadStorage(MappedColumn& column, std::string_view storage) const {
    const bool is_map = column.type.kind == TypeKind::kMap;
    const Entries words = storage.empty() ? Entries(is_map ? 2 : 1, "-") : SplitAt(storage, ':');
    if (is_map && words.size() != 2) Fail("needs one storage for the MAP's keys and one for its values, as in #s:b");
    if (!is_map && words.size() != 1) Fail("has two storages, which only a MAP takes; write #s or #b");
    const bool first = IsBinary(words.front());
    const bool last = IsBinary(words.back());
    if (column.kind == Kind::kMap) {
      column.binary_qualifiers = first && formats::HasBinaryForm(column.type.children[0]);
      column.binary = last && formats::HasBinaryForm(column.type.children[1]);
    } else {
      column.binary = last && formats::HasBinaryForm(column.type);
    }
  }

  bool IsBinary(std::string_view word) const {
    if (word == "-") return binary_default_;
    if (!word.empty() && std::string_view("binary").starts_with(word)) return true;
    if (!word.empty() && std::string_view("string").starts_with(word)) return false;
    Fail("has the storage {}; write s for string, b for binary, or - for the table's default", Quote(word));
  }

  Mapping& mapping_;
  bool binary_default_;
  bool prefixes_;
  bool escaped_;
  bool has_key_ = false;
  std::vector<std::string> families_;  // one for each column
};

void AddEntries(Parser& parser, const std::vector<Column>& columns, const Entries& entries) {
  if (entries.size() != columns.size()) {
    Fail("the table has {}, but hbase.columns.mapping has {} {}, counting the key; give each column one:{}",
         Counted(columns.size(), "column"), WithCommas(entries.size()), entries.size() == 1 ? "entry" : "entries",
         SideBySide(columns, entries, std::min(columns.size(), entries.size())));
  }
  for (size_t i = 0; i < columns.size(); ++i) {
    try {
      parser.Add(columns[i], entries[i]);
    } catch (const Error& error) {
      Fail("entry {} of hbase.columns.mapping, {} for the column {}, {}:{}", i + 1, Quote(entries[i]), columns[i].name,
           error.what(), SideBySide(columns, entries, i));
    }
  }
}

}  // namespace

hbase::TableName HBaseName(const Table& table) {
  const std::string name = table.AllProperties().Get("hbase.table.name", ToLower(table.DisplayName()));
  return WithContext("hbase.table.name", [&] { return hbase::TableName::Parse(Trim(name)); });
}

Mapping ParseMapping(const Table& table) {
  Mapping mapping{.properties = table.AllProperties()};
  RefuseJavaClasses(mapping.properties);
  mapping.table = HBaseName(table);
  mapping.hide_prefix = mapping.properties.GetBool("hbase.columns.mapping.prefix.hide", false);
  const std::optional<std::string> text = mapping.properties.Find("hbase.columns.mapping");
  mapping.empty_nulls = mapping.properties.GetBool("hbase.write.empty.nulls", false);
  mapping.all_rows = mapping.properties.GetBool("hbase.scan.all.rows", false);
  Parser parser(mapping);
  if (mapping.properties.Has("hbase.scan.versions")) {
    mapping.versions = std::clamp<int64_t>(mapping.properties.GetInt("hbase.scan.versions", 1), 1, INT32_MAX);
    CheckCellColumns(table.columns);
    const std::string cells = text.value_or("");
    const Entries entries = SplitEntries(cells);
    if (TargetOf(entries[0]) != ":key") Fail("with hbase.scan.versions, hbase.columns.mapping must start with :key");
    std::vector<Column> columns(entries.size(), {"cell", {TypeKind::kBinary}});
    columns[0] = table.columns[0];
    AddEntries(parser, columns, entries);
    mapping.columns[0].binary = true;
  } else if (text) {
    AddEntries(parser, table.columns, SplitEntries(*text));
  } else {
    for (const Column& column : table.columns) parser.AddUnmapped(column);
  }
  parser.Finish();
  return mapping;
}

}  // namespace forager::connectors
