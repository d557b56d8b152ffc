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

  void Atomically(const std::function<void()>& action) override {
    Change([&](Sqlite&) { action(); });
  }

  std::optional<Database> FindDatabase(const std::string& name) override {
    const Sqlite::Rows rows = Read("SELECT * FROM databases WHERE name = ?", {name});
    if (rows.empty()) return name == kDefaultDatabase ? std::optional(Database{.name = name}) : std::nullopt;
    const bool has_details = rows[0].size() > 2 && !rows[0][2].empty();  // Version 1 kept none.
    Database database = has_details ? Decode<Database>(rows[0][2]) : Database();
    database.name = name;
    database.location = rows[0][1];
    return database;
  }

  std::vector<std::string> ListDatabases() override {
    std::vector<std::string> names =
        FirstColumn(Read("SELECT name FROM databases WHERE name <> ?", {kDefaultDatabase}));
    names.emplace_back(kDefaultDatabase);
    std::ranges::sort(names);
    return names;
  }

  void AddDatabase(const Database& database) override {
    Change([&](Sqlite& sqlite) {
      if (FindDatabase(database.name)) Fail("database {} already exists", database.name);
      Store(sqlite, database);
    });
  }

  void ReplaceDatabase(const Database& database) override {
    Change([&](Sqlite& sqlite) {
      RequireDatabase(database.name);
      Store(sqlite, database);
    });
  }

  void RemoveDatabase(const std::string& name) override {
    Change([&](Sqlite& sqlite) {
      RequireRemovable(name);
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

  std::optional<Move> PendingMove() override {
    if (Version() < 2) return std::nullopt;
    const Sqlite::Rows rows = Read("SELECT move FROM pending_move", {});
    return rows.empty() ? std::nullopt : std::optional(Decode<Move>(rows[0][0]));
  }

  void SetPendingMove(const std::optional<Move>& move) override {
    Change([&](Sqlite& sqlite) {
      sqlite.Run("DELETE FROM pending_move");
      if (move) sqlite.Run("INSERT INTO pending_move VALUES (CAST(? AS BLOB))", {EncodeRecord(*move)});
    });
  }

 private:
  static void Store(Sqlite& sqlite, const Database& database) {
    sqlite.Run("INSERT OR REPLACE INTO databases VALUES (?, CAST(? AS BLOB), CAST(? AS BLOB))",
               {database.name, database.location, EncodeRecord(database)});
  }

  Sqlite& Connect() {
    if (!sqlite_) sqlite_ = std::make_unique<Sqlite>(path_);
    return *sqlite_;
  }

  // 0 while there is no file. Another process may raise it at any time.
  size_t Version() {
    std::error_code error;
    if (version_ < kVersion && (sqlite_ || std::filesystem::exists(path_, error)))
      version_ = ReadVersion(Connect(), path_);
    if (error) Fail("cannot use the catalog {}: {}", path_.string(), error.message());
    return version_;
  }

  // An older catalog is read as it is, so that users who may not change it can still use it.
  Sqlite::Rows Read(const std::string& sql, std::initializer_list<std::string_view> parameters) {
    return Version() == 0 ? Sqlite::Rows() : sqlite_->Run(sql, parameters);
  }

  void Change(const std::function<void(Sqlite&)>& action) {
    if (sqlite_ && sqlite_->InTransaction()) return action(*sqlite_);
    std::error_code error;
    std::filesystem::create_directories(path_.parent_path(), error);
    if (error)
      Fail("cannot make the warehouse {}: {}; name another with --warehouse", path_.parent_path().string(),
           error.message());
    if (Version() < kVersion) PrepareSchema(Connect(), path_);
    Sqlite::Transaction transaction(*sqlite_);
    action(*sqlite_);
    transaction.Commit();
  }

  template <typename T>
  T Decode(std::string_view record) const {
    return WithContext(path_.native(), [&] { return DecodeRecord<T>(record); });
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
  size_t version_ = 0;
};

}  // namespace

std::unique_ptr<Catalog> OpenEmbeddedCatalog(const std::string& local_folder) {
  return std::make_unique<EmbeddedCatalog>(local_folder);
}

}  // namespace forager::catalog
