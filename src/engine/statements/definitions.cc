#include "engine/statements/definitions.h"

#include <algorithm>
#include <set>

#include "base/text.h"
#include "engine/statements/printing.h"
#include "io/file_system.h"

namespace forager::engine {
namespace {

using hiveql::FailAt;

bool HasVoid(const Type& type) { return type.kind == TypeKind::kVoid || std::ranges::any_of(type.children, HasVoid); }

void CheckColumns(const Table& table) {
  std::set<std::string> names;
  for (const Column& column : table.AllColumns()) {
    if (!names.insert(column.name).second)
      Fail("{} would have two columns called {}", table.DisplayName(), column.name);
    if (HasVoid(column.type)) Fail("the column {} has no type, being a bare NULL; CAST it", column.name);
  }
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
  if (!table.storage.serde.empty()) storage.serde = table.storage.serde;
  storage.serde_properties.Override(table.storage.serde_properties);
  table.storage = std::move(storage);
}

void Drop(const Environment& environment, const Table& table, bool purge) {
  catalog::Catalog& catalog = environment.tables.Catalog();
  environment.tables.ConnectorFor(table).Drop(table, catalog.ListPartitions(table), purge);
  catalog.RemoveTable(table);
}

void Replace(const Environment& environment, const Table& table) {
  CheckColumns(table);
  environment.tables.Catalog().ReplaceTable(table);
}

}  // namespace

void PrepareDefinition(const Environment& environment, Table& table) {
  CheckColumns(table);
  std::string& location = table.storage.location;
  if (table.handler.empty()) {
    location = location.empty() ? environment.tables.DefaultLocation(table)
                                : io::Resolve(location, environment.context.settings);
  }
  environment.tables.ConnectorFor(table).Prepare(table);
}

std::optional<Table> NewTable(const Environment& environment, const hiveql::CreateTable& create) {
  Table table = create.table;
  table.database = environment.tables.Database(create.name.database).name;
  table.name = create.name.name;
  if (environment.tables.Find(create.name)) {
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
  environment.tables.Catalog().AddTable(table);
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
    for (const std::string& name : catalog.ListTables(drop.name))
      Drop(environment, environment.tables.Get({drop.name, name}), /*purge=*/false);
  }
  catalog.RemoveDatabase(drop.name);
}

void Run(const Environment& environment, const hiveql::ShowDatabases&) {
  PrintTexts(environment.console, {"database_name"}, environment.tables.Catalog().ListDatabases());
}

}  // namespace forager::engine
