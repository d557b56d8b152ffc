#include "engine/tables.h"

#include "base/text.h"
#include "connectors/connection.h"
#include "connectors/counter.h"
#include "connectors/files/connector.h"
#include "connectors/files/partitions.h"
#include "connectors/hbase/connector.h"
#include "connectors/mongodb/connector.h"
#include "connectors/rehearsal/connectors.h"
#include "io/file_system.h"
#include "types/storage_classes.h"

namespace forager::engine {
namespace {

void AddClaims(const Table& table, std::span<const Partition> partitions,
               std::vector<connectors::files::Claim>& claims) {
  const std::string name = table.DisplayName();
  claims.push_back({table.storage.location, "the data of table " + name, name, {}, table.OwnsData()});
  for (const auto& [values, storage] : partitions) {
    const std::string owner =
        fmt::format("partition {} of table {}", connectors::files::PartitionName(table, values), name);
    claims.push_back({storage.location, owner, name, values, table.OwnsData()});
  }
}

}  // namespace

Tables::Tables(catalog::Catalog& catalog, std::string current_database, std::optional<std::string> warehouse,
               const Context& context, connectors::Rehearsal* rehearsal)
    : catalog_(catalog),
      current_database_(std::move(current_database)),
      warehouse_(std::move(warehouse)),
      context_(context),
      rehearsal_(rehearsal) {}

std::string Tables::CatalogFolder(const std::optional<std::string>& warehouse) {
  return warehouse.value_or("forager-warehouse");
}

catalog::Database Tables::Database(const std::string& name) {
  std::optional<catalog::Database> database = catalog_.FindDatabase(name.empty() ? current_database_ : name);
  if (!database)
    Fail("there is no database {}{}", name.empty() ? current_database_ : name,
         DidYouMean(name, catalog_.ListDatabases()));
  return std::move(*database);
}

std::optional<Table> Tables::Find(const hiveql::TableName& name) {
  return catalog_.FindTable(name.database.empty() ? current_database_ : name.database, name.name);
}

Table Tables::Get(const hiveql::TableName& name) {
  if (std::optional<Table> table = Find(name)) return std::move(*table);
  const std::string database = Database(name.database).name;
  hiveql::FailAt(name.position, "there is no table {} in the database {}{}", name.name, database,
                 DidYouMean(name.name, catalog_.ListTables(database)));
}

Table Tables::Open(const hiveql::TableName& name) {
  Table table = Get(name);
  if (!table.view) ConnectorFor(table).Recover(table, PartitionAdder(table));
  return opened_.emplace_back(std::move(table));
}

std::string Tables::Warehouse() const {
  const Settings& settings = context_.settings;
  if (const std::optional<std::string> folder = settings.Find("hive.metastore.warehouse.dir"))
    return io::Resolve(*folder, settings);
  const std::string hives_own = io::Resolve("/user/hive/warehouse", settings);
  return !warehouse_ && !hives_own.starts_with("file:") ? hives_own : io::ResolveLocal(CatalogFolder(warehouse_));
}

std::string Tables::FolderOf(const catalog::Database& database) const {
  if (!database.location.empty()) return database.location;
  if (database.name == catalog::kDefaultDatabase) return Warehouse();
  return io::Child(Warehouse(), connectors::files::EscapeName(database.name) + ".db");
}

std::string Tables::DefaultLocation(const Table& table) {
  return io::Child(FolderOf(Database(table.database)), connectors::files::EscapeName(table.name));
}

std::vector<connectors::files::Claim> Tables::Claims() {
  std::vector<connectors::files::Claim> claims = {{io::ResolveLocal(CatalogFolder(warehouse_)), "the catalog's folder"},
                                                  {Warehouse(), "the warehouse"}};
  for (const std::string& database : catalog_.ListDatabases()) {
    if (const auto found = catalog_.FindDatabase(database); found && !found->location.empty()) {
      claims.push_back({found->location, "the folder of database " + database});
    }
    for (const std::string& name : catalog_.ListTables(database)) {
      const std::optional<Table> table = catalog_.FindTable(database, name);
      if (table && !table->view && table->handler.empty()) AddClaims(*table, catalog_.ListPartitions(*table), claims);
    }
  }
  return claims;
}

Tables::Cluster& Tables::ClusterOf(const Table& table) {
  const Settings own = connectors::ConnectionSettings(table.AllProperties(), table.temporary);
  if (const auto known = clusters_.find(own.Entries()); known != clusters_.end()) return known->second;
  Settings all = connectors::WithConnection(context_.settings, own);
  return clusters_.try_emplace(own.Entries(), context_, std::move(all)).first->second;
}

void Tables::RequireHandler(const std::string& handler) {
  if (handler == kHBaseHandler || handler == kMongoHandler || handler == connectors::kCounterHandler) return;
  Fail("forager cannot run the storage handler {}; it has {} and {}", handler, kHBaseHandler, kMongoHandler);
}

std::unique_ptr<connectors::Connector> Tables::MakeConnector(const std::string& handler, const Context& context) {
  if (handler.empty()) {
    const auto claims = [this] { return Claims(); };
    auto files = connectors::MakeFilesConnector(context, claims);
    return rehearsal_ ? connectors::RehearseFiles(std::move(files), context, *rehearsal_, claims) : std::move(files);
  }
  if (handler == kHBaseHandler) {
    auto hbase = connectors::MakeHBaseConnector(context);
    return rehearsal_ ? connectors::RehearseHBase(std::move(hbase), context, *rehearsal_) : std::move(hbase);
  }
  if (handler == kMongoHandler) {
    auto mongo = connectors::mongodb::MakeConnector(context);
    return rehearsal_ ? connectors::RehearseMongo(std::move(mongo), context, *rehearsal_) : std::move(mongo);
  }
  RequireHandler(handler);
  return connectors::MakeCounterConnector();
}

connectors::Connector& Tables::ConnectorFor(const Table& table) {
  if (table.view) Fail("{} is a view, and has no storage", table.DisplayName());
  Cluster& cluster = ClusterOf(table);
  std::unique_ptr<connectors::Connector>& connector = cluster.connectors[table.handler];
  if (!connector) connector = MakeConnector(table.handler, cluster.context);
  return *connector;
}

connectors::AddPartitions Tables::PartitionAdder(const Table& table) {
  return [this, table](std::span<const Partition> partitions) { catalog_.AddPartitions(table, partitions); };
}

}  // namespace forager::engine
