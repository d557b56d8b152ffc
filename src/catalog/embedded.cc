// The catalog in a SQLite file.
#include <algorithm>
#include <filesystem>

#include "base/error.h"
#include "catalog/catalog.h"
#include "catalog/records.h"
#include "catalog/schema.h"
#include "catalog/sqlite.h"

namespace forager::catalog {
namespace {

// Listings of a table's files pass over names that start with an underscore.
constexpr std::string_view kFileName = "_catalog.sqlite";

std::vector<std::string> FirstColumn(const Sqlite::Rows& rows) {
  std::vector<std::string> values;
  values.reserve(rows.size());
  for (const std::vector<std::string>& row : rows) values.push_back(row.front());
  return values;
}

class EmbeddedCatalog final : public Catalog {
 public:
  explicit EmbeddedCatalog(const std::string& folder) : path_(std::filesystem::absolute(folder) / kFileName) {}

  std::optional<Database> FindDatabase(const std::string& name) override {
    if (name == kDefaultDatabase) return Database{.name = name};
    const Sqlite::Rows rows = Read("SELECT location FROM databases WHERE name = ?", {name});
    if (rows.empty()) return std::nullopt;
    return Database{.name = name, .location = rows[0][0]};
  }

  std::vector<std::string> ListDatabases() override {
    std::vector<std::string> names = FirstColumn(Read("SELECT name FROM databases", {}));
    names.emplace_back(kDefaultDatabase);
    std::ranges::sort(names);
    return names;
  }

  void AddDatabase(const Database& database) override {
    Change([&](Sqlite& sqlite) {
      if (FindDatabase(database.name)) Fail("database {} already exists", database.name);
      sqlite.Run("INSERT INTO databases VALUES (?, CAST(? AS BLOB))", {database.name, database.location});
    });
  }

  void RemoveDatabase(const std::string& name) override {
    if (name == kDefaultDatabase) Fail("the database {} cannot be dropped", name);
    Change([&](Sqlite& sqlite) {
      RequireDatabase(name);
      if (!ListTables(name).empty()) Fail("database {} still has tables; drop them first, or add CASCADE", name);
      sqlite.Run("DELETE FROM databases WHERE name = ?", {name});
    });
  }

  std::optional<Table> FindTable(const std::string& database, const std::string& name) override {
    const Sqlite::Rows rows = Read("SELECT definition FROM tables WHERE db = ? AND name = ?", {database, name});
    if (rows.empty()) return std::nullopt;
    auto table = Decode<Table>(rows[0][0]);
    table.database = database;
    table.name = name;
    return table;
  }

  std::vector<std::string> ListTables(const std::string& database) override {
    return FirstColumn(Read("SELECT name FROM tables WHERE db = ? ORDER BY name", {database}));
  }

  void AddTable(const Table& table) override {
    Change([&](Sqlite& sqlite) {
      RequireDatabase(table.database);
      if (FindId(table)) Fail("table {} already exists", table.DisplayName());
      sqlite.Run("INSERT INTO tables (db, name, definition) VALUES (?, ?, CAST(? AS BLOB))",
                 {table.database, table.name, EncodeRecord(table)});
    });
  }

  void ReplaceTable(const Table& table) override {
    Change([&](Sqlite& sqlite) {
      sqlite.Run("UPDATE tables SET definition = CAST(? AS BLOB) WHERE id = ?", {EncodeRecord(table), IdOf(table)});
    });
  }

  void RemoveTable(const Table& table) override {
    Change([&](Sqlite& sqlite) {
      const std::string id = IdOf(table);
      sqlite.Run("DELETE FROM partitions WHERE table_id = ?", {id});
      sqlite.Run("DELETE FROM tables WHERE id = ?", {id});
    });
  }

  std::vector<Partition> ListPartitions(const Table& table) override {
    std::vector<Partition> partitions;
    for (const auto& row :
         Read("SELECT spec, storage FROM tables JOIN partitions ON table_id = id WHERE db = ? AND name = ?",
              {table.database, table.name})) {
      partitions.push_back({.values = Decode<std::vector<std::string>>(row[0]), .storage = Decode<Storage>(row[1])});
    }
    std::ranges::sort(partitions, {}, &Partition::values);
    return partitions;
  }

  void AddPartitions(const Table& table, std::span<const Partition> partitions) override {
    Change([&](Sqlite& sqlite) {
      const std::string id = IdOf(table);
      for (const Partition& partition : partitions) {
        sqlite.Run("INSERT OR IGNORE INTO partitions VALUES (?, CAST(? AS BLOB), CAST(? AS BLOB))",
                   {id, EncodeRecord(partition.values), EncodeRecord(partition.storage)});
      }
    });
  }

  void RemovePartitions(const Table& table, std::span<const Partition> partitions) override {
    Change([&](Sqlite& sqlite) {
      const std::string id = IdOf(table);
      for (const Partition& partition : partitions) {
        sqlite.Run("DELETE FROM partitions WHERE table_id = ? AND spec = CAST(? AS BLOB)",
                   {id, EncodeRecord(partition.values)});
      }
    });
  }

 private:
  Sqlite& Connect() {
    if (!sqlite_) {
      auto sqlite = std::make_unique<Sqlite>(path_);
      PrepareSchema(*sqlite, path_);
      sqlite_ = std::move(sqlite);
    }
    return *sqlite_;
  }

  // A catalog that has no file yet is empty.
  Sqlite::Rows Read(const std::string& sql, std::initializer_list<std::string_view> parameters) {
    std::error_code error;
    if (sqlite_ || std::filesystem::exists(path_, error)) return Connect().Run(sql, parameters);
    if (error) Fail("cannot use the catalog {}: {}", path_.string(), error.message());
    return {};
  }

  template <typename Action>
  void Change(const Action& action) {
    std::error_code error;
    std::filesystem::create_directories(path_.parent_path(), error);
    if (error)
      Fail("cannot make the warehouse {}: {}; name another with --warehouse", path_.parent_path().string(),
           error.message());
    Sqlite::Transaction transaction(Connect());
    action(*sqlite_);
    transaction.Commit();
  }

  template <typename T>
  T Decode(std::string_view record) const {
    return WithContext(path_.native(), [&] { return DecodeRecord<T>(record); });
  }

  void RequireDatabase(const std::string& name) {
    if (!FindDatabase(name)) Fail("database {} does not exist", name);
  }

  std::optional<std::string> FindId(const Table& table) {
    const Sqlite::Rows rows = Read("SELECT id FROM tables WHERE db = ? AND name = ?", {table.database, table.name});
    return rows.empty() ? std::nullopt : std::optional(rows[0][0]);
  }

  std::string IdOf(const Table& table) {
    const std::optional<std::string> id = FindId(table);
    if (!id) Fail("table {} does not exist", table.DisplayName());
    return *id;
  }

  std::filesystem::path path_;
  std::unique_ptr<Sqlite> sqlite_;
};

}  // namespace

std::unique_ptr<Catalog> OpenEmbeddedCatalog(const std::string& local_folder) {
  return std::make_unique<EmbeddedCatalog>(local_folder);
}

}  // namespace forager::catalog
