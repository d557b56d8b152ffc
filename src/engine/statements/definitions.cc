#include "engine/statements/definitions.h"

#include <algorithm>
#include <set>

#include "base/text.h"
#include "engine/functions/time/intervals.h"
#include "engine/statements/printing.h"
#include "io/file_system.h"
#include "types/storage_classes.h"

namespace forager::engine {
namespace {

using hiveql::FailAt;

bool HasVoid(const Type& type) { return type.kind == TypeKind::kVoid || std::ranges::any_of(type.children, HasVoid); }

void CheckColumns(const Table& table) {
  std::set<std::string> names;
  for (const Column& column : table.AllColumns()) {
    if (!names.insert(column.name).second)
      Fail("{} would have two columns called {}", table.DisplayName(), column.name);
    RefuseStoredInterval(column.type, column.name);
    if (HasVoid(column.type)) Fail("the column {} has no type, being a bare NULL; CAST it", column.name);
  }
}

// Without one of these a table still works, but on other data than was meant.
void RefuseMisspeltProperties(const Table& table) {
  const Settings properties = table.AllProperties();
  for (const std::string_view known :
       {"hbase.columns.mapping", "hbase.table.name", "mongo.columns.mapping", "mongo.input.query"}) {
    for (const auto& [name, value] : properties.Entries()) {
      if (!properties.Has(known) && EditDistance(name, known) <= 2)
        Fail("there is no property {}; did you mean {}?", Quote(name), known);
    }
  }
}

// Whether a table property says how values are stored, and not where or whose they are.
bool DescribesFormat(const std::string& property) {
  constexpr std::string_view kStarts[] = {"serialization.",
                                          "timestamp.formats",
                                          "separatorChar",
                                          "quoteChar",
                                          "escapeChar",
                                          "json.",
                                          "orc.",
                                          "parquet.",
                                          "hive.serialization.",
                                          "hbase.columns.",
                                          "hbase.table.default.",
                                          "mongo.columns.",
                                          "bson.t",
                                          "bson.write."};
  return property.ends_with(".delim") ||
         std::ranges::any_of(kStarts, [&](std::string_view start) { return property.starts_with(start); });
}

// A table like `model` has its columns and format, but its own data.
void CopyLayout(const Table& model, Table& table) {
  table.columns = model.columns;
  table.partition_columns = model.partition_columns;
  table.buckets = model.buckets;
  if (!table.storage.input_format.empty() || !table.handler.empty()) return;
  table.handler = model.handler;
  Storage storage = model.storage;
  storage.location = table.storage.location;
  for (const char* name : {"hbase.table.name", "mongo.uri", "mongo.properties.path"})
    storage.serde_properties.Erase(name);
  for (const auto& [name, value] : model.properties.Entries()) {
    if (DescribesFormat(name)) storage.serde_properties.Set(name, value);
  }
  if (!table.storage.serde.empty()) storage.serde = table.storage.serde;
  storage.serde_properties.Override(table.storage.serde_properties);
  table.storage = std::move(storage);
}

void Drop(const Environment& environment, const Table& table, bool purge) {
  catalog::Catalog& catalog = environment.tables.Catalog();
  environment.tables.ConnectorFor(table).Drop(table, catalog.ListPartitions(table), purge);
  catalog.RemoveTable(table);
}

// A column with no mapping finds its cell or field by its name.
void RefuseRenaming(const Table& table) {
  if (table.handler.empty()) return;
  Fail(
      "the columns of {} cannot be renamed or replaced, since it is STORED BY a handler; define a new EXTERNAL table "
      "over its data",
      table.DisplayName());
}

void Replace(const Environment& environment, const Table& table) {
  CheckColumns(table);
  RefuseMisspeltProperties(table);
  environment.tables.Catalog().ReplaceTable(table);
}

}  // namespace

void PrepareDefinition(const Environment& environment, Table& table) {
  CheckColumns(table);
  RefuseMisspeltProperties(table);
  std::string& location = table.storage.location;
  if (table.temporary && table.OwnsData() && (!location.empty() || !table.handler.empty())) {
    Fail("a TEMPORARY table with a LOCATION or STORED BY leaves its data behind; say TEMPORARY EXTERNAL");
  }
  if (table.temporary && table.handler.empty() && location.empty()) {
    location = io::Child(io::ResolveLocal(environment.scratch.Path()), UniqueId());
  } else if (table.handler.empty()) {
    location = location.empty() ? environment.tables.DefaultLocation(table)
                                : io::Resolve(location, environment.tables.ContextFor(table).settings);
  }
  environment.tables.ConnectorFor(table).Prepare(table);
}

std::optional<Table> NewTable(const Environment& environment, const hiveql::CreateTable& create) {
  Table table = create.table;
  table.database = environment.tables.Database(create.name.database).name;
  table.name = create.name.name;
  if (const std::optional<Table> other = environment.tables.Find(create.name);
      other && (other->temporary || !table.temporary)) {
    if (create.if_not_exists) return std::nullopt;
    FailAt(create.name.position, "the table {} exists already; DROP it first, or say IF NOT EXISTS",
           table.DisplayName());
  }
  if (create.like) CopyLayout(environment.tables.Get(*create.like), table);
  return table;
}

void CreateEmpty(const Environment& environment, Table table) {
  PrepareDefinition(environment, table);
  environment.tables.ConnectorFor(table).Create(table);
  Register(environment, table);
}

void Register(const Environment& environment, const Table& table) {
  try {
    environment.tables.Catalog().AddTable(table);
  } catch (const Error&) {
    if (table.handler == kHBaseHandler) environment.tables.ConnectorFor(table).Drop(table, {}, /*purge=*/false);
    throw;
  }
}

void Run(const Environment& environment, const hiveql::DropTable& drop) {
  const bool may_be_missing =
      drop.if_exists || environment.context.settings.GetBool("hive.exec.drop.ignorenonexistent", true);
  const std::optional<Table> table =
      may_be_missing ? environment.tables.Find(drop.table) : environment.tables.Get(drop.table);
  if (table) Drop(environment, *table, drop.purge);
}

void Run(const Environment& environment, const hiveql::AddColumns& add) {
  Table table = environment.tables.Get(add.table);
  if (add.replace) RefuseRenaming(table);
  if (add.replace) table.columns.clear();
  table.columns.insert(table.columns.end(), add.columns.begin(), add.columns.end());
  Replace(environment, table);
}

void Run(const Environment& environment, const hiveql::ChangeColumn& change) {
  Table table = environment.tables.Get(change.table);
  const std::optional<size_t> index = FindColumn(table.columns, change.old_name);
  if (!index)
    Fail("{} has no column {} to change{}", table.DisplayName(), change.old_name,
         DidYouMean(change.old_name, ColumnNames(table.columns)));
  if (change.column.name != change.old_name) RefuseRenaming(table);
  table.columns[*index] = change.column;
  Replace(environment, table);
}

void Run(const Environment& environment, const hiveql::SetProperties& set) {
  Table table = environment.tables.Get(set.table);
  (set.of_serde ? table.storage.serde_properties : table.properties).Override(set.properties);
  if (!set.of_serde) table.external = set.properties.GetBool("EXTERNAL", table.external);
  Replace(environment, table);
}

void Run(const Environment& environment, const hiveql::DescribeTable& describe) {
  std::vector<std::string> values;
  for (const Column& column : environment.tables.Get(describe.table).AllColumns()) {
    values.insert(values.end(), {column.name, column.type.Name(), column.comment});
  }
  PrintTexts(environment.console, {"col_name", "data_type", "comment"}, values);
}

void Run(const Environment& environment, const hiveql::ShowTables& show) {
  Tables& tables = environment.tables;
  PrintTexts(environment.console, {"tab_name"}, tables.Catalog().ListTables(tables.Database(show.database).name));
}

void Run(const Environment& environment, const hiveql::CreateDatabase& create) {
  catalog::Catalog& catalog = environment.tables.Catalog();
  if (create.if_not_exists && catalog.FindDatabase(create.name)) return;
  catalog.AddDatabase(
      {create.name, create.location.empty() ? "" : io::Resolve(create.location, environment.context.settings)});
}

void Run(const Environment& environment, const hiveql::DropDatabase& drop) {
  catalog::Catalog& catalog = environment.tables.Catalog();
  if (drop.if_exists && !catalog.FindDatabase(drop.name)) return;
  if (drop.cascade && drop.name != catalog::kDefaultDatabase) {
    for (const std::string& name : catalog.ListTables(drop.name)) {
      // A temporary table may hide a stored one.
      while (const std::optional<Table> table = catalog.FindTable(drop.name, name))
        Drop(environment, *table, /*purge=*/false);
    }
  }
  catalog.RemoveDatabase(drop.name);
}

void Run(const Environment& environment, const hiveql::ShowDatabases&) {
  PrintTexts(environment.console, {"database_name"}, environment.tables.Catalog().ListDatabases());
}

}  // namespace forager::engine
