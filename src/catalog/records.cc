#include "catalog/records.h"

#include <algorithm>
#include <charconv>
#include <concepts>

#include "base/error.h"

namespace forager::catalog {
namespace {

// Stored by name, so that TypeKind is free to change.
constexpr std::pair<TypeKind, std::string_view> kKindNames[] = {
    {TypeKind::kVoid, "void"},
    {TypeKind::kBoolean, "boolean"},
    {TypeKind::kTinyInt, "tinyint"},
    {TypeKind::kSmallInt, "smallint"},
    {TypeKind::kInt, "int"},
    {TypeKind::kBigInt, "bigint"},
    {TypeKind::kDecimal, "decimal"},
    {TypeKind::kFloat, "float"},
    {TypeKind::kDouble, "double"},
    {TypeKind::kString, "string"},
    {TypeKind::kVarchar, "varchar"},
    {TypeKind::kChar, "char"},
    {TypeKind::kBinary, "binary"},
    {TypeKind::kDate, "date"},
    {TypeKind::kTimestamp, "timestamp"},
    {TypeKind::kArray, "array"},
    {TypeKind::kMap, "map"},
    {TypeKind::kStruct, "struct"},
    {TypeKind::kUnion, "uniontype"},
    {TypeKind::kIntervalYearMonth, "interval_year_month"},
    {TypeKind::kIntervalDayTime, "interval_day_time"},
};

template <typename T, typename Wanted>
concept Is = std::same_as<std::remove_const_t<T>, Wanted>;

// The fields of each structure in stored order, for writing and reading alike.
auto Fields(Is<Type> auto& x) { return std::tie(x.kind, x.precision, x.scale, x.length, x.children, x.field_names); }
auto Fields(Is<Column> auto& x) { return std::tie(x.name, x.type, x.comment); }
auto Fields(Is<Storage> auto& x) {
  return std::tie(x.location, x.input_format, x.output_format, x.serde, x.serde_properties);
}
auto Fields(Is<Buckets::SortColumn> auto& x) { return std::tie(x.name, x.descending); }
auto Fields(Is<Buckets> auto& x) { return std::tie(x.count, x.columns, x.sorted_by); }
auto Fields(Is<ViewDefinition> auto& x) { return std::tie(x.query, x.database, x.columns, x.sources); }
auto Fields(Is<Database> auto& x) { return std::tie(x.comment, x.owner, x.owner_is_role, x.properties); }
auto Fields(Is<Move::End> auto& x) { return std::tie(x.database, x.table, x.partition, x.folder); }
auto Fields(Is<Move> auto& x) { return std::tie(x.from, x.to); }
auto Fields(Is<Table> auto& x) {
  return std::tie(x.external, x.columns, x.partition_columns, x.storage, x.buckets, x.handler, x.properties, x.view);
}

template <typename T>
concept Structure = requires(T& value) { Fields(value); };

struct Writer {
  void Put(std::string_view bytes) { fmt::format_to(std::back_inserter(record), "{}:{},", bytes.size(), bytes); }
  void Put(std::integral auto number) { Put(std::to_string(number)); }
  void Put(TypeKind kind) {
    Put(std::ranges::find(kKindNames, kind, [](const auto& entry) { return entry.first; })->second);
  }

  void Put(const Settings& settings) {
    Put(settings.Entries().size());
    for (const auto& [name, value] : settings.Entries()) {
      Put(name);
      Put(value);
    }
  }

  template <typename T>
  void Put(const std::vector<T>& items) {
    Put(items.size());
    for (const T& item : items) Put(item);
  }

  template <typename T>
  void Put(const std::optional<T>& item) {
    Put(item.has_value());
    if (item) Put(*item);
  }

  template <Structure T>
  void Put(const T& value) {
    std::apply([this](const auto&... fields) { (this->Put(fields), ...); }, Fields(value));
  }

  std::string record;
};

struct Reader {
  static void Require(bool holds) {
    if (!holds) Fail("a definition is damaged; restore the catalog from a copy");
  }

  static size_t ToNumber(std::string_view digits) {
    size_t number = 0;
    const auto [end, error] = std::from_chars(digits.begin(), digits.end(), number);
    Require(error == std::errc() && end == digits.end());
    return number;
  }

  std::string_view Take() {
    const size_t colon = rest.find(':');
    Require(colon != std::string_view::npos);
    const size_t size = ToNumber(rest.substr(0, colon));
    rest.remove_prefix(colon + 1);
    Require(size < rest.size() && rest[size] == ',');
    return std::exchange(rest, rest.substr(size + 1)).substr(0, size);
  }

  void Get(std::string& bytes) { bytes = Take(); }

  template <std::integral T>
  void Get(T& number) {
    number = static_cast<T>(ToNumber(Take()));
  }

  void Get(TypeKind& kind) {
    const auto* found = std::ranges::find(kKindNames, Take(), [](const auto& entry) { return entry.second; });
    Require(found != std::end(kKindNames));
    kind = found->first;
  }

  void Get(Settings& settings) {
    for (size_t count = ToNumber(Take()); count > 0; --count) {
      std::string name(Take());
      settings.Set(std::move(name), std::string(Take()));
    }
  }

  template <typename T>
  void Get(std::vector<T>& items) {
    for (size_t count = ToNumber(Take()); count > 0; --count) Get(items.emplace_back());
  }

  template <typename T>
  void Get(std::optional<T>& item) {
    if (std::same_as<T, ViewDefinition> && rest.empty()) return;  // of version 1
    if (ToNumber(Take()) > 0) Get(item.emplace());
  }

  template <Structure T>
  void Get(T& value) {
    constexpr int kMaxDepth = 1000;
    Require(++depth < kMaxDepth);
    std::apply([this](auto&... fields) { (this->Get(fields), ...); }, Fields(value));
    --depth;
  }

  std::string_view rest;
  int depth = 0;
};

}  // namespace

template <typename T>
std::string EncodeRecord(const T& value) {
  Writer writer;
  writer.Put(value);
  return std::move(writer.record);
}

template <typename T>
T DecodeRecord(std::string_view record) {
  Reader reader{.rest = record};
  T value;
  reader.Get(value);
  Reader::Require(reader.rest.empty());
  return value;
}

template std::string EncodeRecord(const Table&);
template std::string EncodeRecord(const Storage&);
template std::string EncodeRecord(const std::vector<std::string>&);
template std::string EncodeRecord(const Database&);
template std::string EncodeRecord(const Move&);
template Database DecodeRecord(std::string_view);
template Move DecodeRecord(std::string_view);
template Table DecodeRecord(std::string_view);
template Storage DecodeRecord(std::string_view);
template std::vector<std::string> DecodeRecord(std::string_view);

}  // namespace forager::catalog
