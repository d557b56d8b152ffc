#include "catalog/overlay.h"

#include <set>

#include "base/error.h"
#include "catalog/table_in_memory.h"

namespace forager::catalog {
namespace {

// By name. What was removed stays as an empty entry, which hides the stored one.
template <typename T>
using Changes = std::map<std::string, std::optional<T>>;

template <typename T>
std::vector<std::string> Merged(const std::vector<std::string>& stored, const Changes<T>& changes) {
  std::set<std::string> names(stored.begin(), stored.end());
  for (const auto& [name, entry] : changes) {
    names.erase(name);
    if (entry) names.insert(name);
  }
  return {names.begin(), names.end()};
}

class Overlay final : public Catalog {
 public:
  explicit Overlay(std::unique_ptr<Catalog> stored) : stored_(std::move(stored)) {}

  void Atomically(const std::function<void()>& action) override { action(); }

  std::optional<Database> FindDatabase(const std::string& name) override {
    const auto changed = databases_.find(name);
    return changed != databases_.end() ? changed->second : stored_->FindDatabase(name);
  }

  std::vector<std::string> ListDatabases() override { return Merged(stored_->ListDatabases(), databases_); }

  void AddDatabase(const Database& database) override {
    if (FindDatabase(database.name)) Fail("database {} already exists", database.name);
    databases_[database.name] = database;
  }

  void ReplaceDatabase(const Database& database) override {
    RequireDatabase(database.name);
    databases_[database.name] = database;
  }

  void RemoveDatabase(const std::string& name) override {
    RequireRemovable(name);
    databases_[name].reset();
  }

  std::optional<Table> FindTable(const std::string& database, const std::string& name) override {
    const auto changed = tables_[database].find(name);
    if (changed == tables_[database].end()) return stored_->FindTable(database, name);
    return changed->second ? std::optional(changed->second->table) : std::nullopt;
  }

  std::vector<std::string> ListTables(const std::string& database) override {
    return Merged(stored_->ListTables(database), tables_[database]);
  }

  void AddTable(const Table& table) override {
    RequireDatabase(table.database);
    if (FindTable(table.database, table.name)) Fail("table {} already exists", table.DisplayName());
    tables_[table.database][table.name] = TableInMemory{table};
  }

  void ReplaceTable(const Table& table) override { Own(table)->table = table; }
  void RemoveTable(const Table& table) override { Own(table).reset(); }

  std::vector<Partition> ListPartitions(const Table& table) override {
    const auto changed = tables_[table.database].find(table.name);
    if (changed == tables_[table.database].end()) return stored_->ListPartitions(table);
    return changed->second ? changed->second->ListPartitions() : std::vector<Partition>();
  }

  std::vector<Partition> NamePartitions(const Table& table) override {
    return IsChanged(table) ? ListPartitions(table) : stored_->NamePartitions(table);
  }

  std::vector<Partition> CompletePartitions(const Table& table, std::vector<Partition> named) override {
    return IsChanged(table) ? std::move(named) : stored_->CompletePartitions(table, std::move(named));
  }

  void AddPartitions(const Table& table, std::span<const Partition> partitions) override {
    Own(table)->AddPartitions(partitions);
  }

  void RemovePartitions(const Table& table, std::span<const Partition> partitions) override {
    Own(table)->RemovePartitions(partitions);
  }

  std::optional<Move> PendingMove() override { return move_was_set_ ? move_ : stored_->PendingMove(); }

  void SetPendingMove(const std::optional<Move>& move) override {
    move_was_set_ = true;
    move_ = move;
  }

  // Its changes are real, so a dry run must not make them.
  SharedCatalog* Shared() override { return stored_->Shared(); }

 private:
  bool IsChanged(const Table& table) { return tables_[table.database].contains(table.name); }

  // Copies a stored table at its first change. The result is not empty.
  std::optional<TableInMemory>& Own(const Table& table) {
    const std::optional<Table> present = FindTable(table.database, table.name);
    if (!present) Fail("table {} does not exist", table.DisplayName());
    const auto [entry, is_new] = tables_[table.database].try_emplace(table.name, TableInMemory{*present});
    if (is_new) entry->second->AddPartitions(stored_->ListPartitions(table));
    return entry->second;
  }

  std::unique_ptr<Catalog> stored_;
  Changes<Database> databases_;
  std::map<std::string, Changes<TableInMemory>> tables_;  // by database
  bool move_was_set_ = false;
  std::optional<Move> move_;
};

}  // namespace

std::unique_ptr<Catalog> WithChangesInMemory(std::unique_ptr<Catalog> stored) {
  return std::make_unique<Overlay>(std::move(stored));
}

}  // namespace forager::catalog
