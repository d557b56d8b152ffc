#include "catalog/temporary.h"

#include <map>
#include <set>

#include "base/error.h"
#include "catalog/table_in_memory.h"

namespace forager::catalog {
namespace {

class TemporaryTables : public Catalog {
 public:
  explicit TemporaryTables(std::unique_ptr<Catalog> stored) : stored_(std::move(stored)) {}

  void Atomically(const std::function<void()>& action) override { stored_->Atomically(action); }

  std::optional<Database> FindDatabase(const std::string& name) override { return stored_->FindDatabase(name); }
  std::vector<std::string> ListDatabases() override { return stored_->ListDatabases(); }
  void AddDatabase(const Database& database) override { stored_->AddDatabase(database); }
  void ReplaceDatabase(const Database& database) override { stored_->ReplaceDatabase(database); }

  void RemoveDatabase(const std::string& name) override {
    if (!entries_[name].empty()) Fail("the database {} has temporary tables; drop them first, or say CASCADE", name);
    stored_->RemoveDatabase(name);
  }

  std::optional<Table> FindTable(const std::string& database, const std::string& name) override {
    const auto entry = entries_[database].find(name);
    return entry != entries_[database].end() ? entry->second.table : stored_->FindTable(database, name);
  }

  std::vector<std::string> ListTables(const std::string& database) override {
    std::set<std::string> names;
    for (std::string& name : stored_->ListTables(database)) names.insert(std::move(name));
    for (const auto& [name, entry] : entries_[database]) names.insert(name);
    return {names.begin(), names.end()};
  }

  std::vector<std::string> OnlyViews(const std::string& database, std::vector<std::string> names) override {
    std::erase_if(names, [&](const std::string& name) { return entries_[database].contains(name); });
    return stored_->OnlyViews(database, std::move(names));
  }

  void AddTable(const Table& table) override {
    if (!table.temporary) return stored_->AddTable(table);
    if (!entries_[table.database].emplace(table.name, TableInMemory{table}).second)
      Fail("the table {} exists already", table.DisplayName());
  }

  void ReplaceTable(const Table& table) override {
    if (!table.temporary) return stored_->ReplaceTable(table);
    EntryOf(table).table = table;
  }

  void RemoveTable(const Table& table) override {
    if (!table.temporary) return stored_->RemoveTable(table);
    entries_[table.database].erase(table.name);
  }

  std::vector<Partition> ListPartitions(const Table& table) override {
    return table.temporary ? EntryOf(table).ListPartitions() : stored_->ListPartitions(table);
  }

  std::vector<Partition> NamePartitions(const Table& table) override {
    return table.temporary ? ListPartitions(table) : stored_->NamePartitions(table);
  }

  std::vector<Partition> CompletePartitions(const Table& table, std::vector<Partition> named) override {
    return table.temporary ? std::move(named) : stored_->CompletePartitions(table, std::move(named));
  }

  void ReplacePartitions(const Table& table, std::span<const Partition> partitions) override {
    table.temporary ? Catalog::ReplacePartitions(table, partitions) : stored_->ReplacePartitions(table, partitions);
  }

  void AddPartitions(const Table& table, std::span<const Partition> partitions) override {
    table.temporary ? EntryOf(table).AddPartitions(partitions) : stored_->AddPartitions(table, partitions);
  }

  void RemovePartitions(const Table& table, std::span<const Partition> partitions) override {
    table.temporary ? EntryOf(table).RemovePartitions(partitions) : stored_->RemovePartitions(table, partitions);
  }

  std::optional<Move> PendingMove() override { return stored_->PendingMove(); }
  void SetPendingMove(const std::optional<Move>& move) override { stored_->SetPendingMove(move); }

  SharedCatalog* Shared() override { return stored_->Shared(); }

 private:
  TableInMemory& EntryOf(const Table& table) { return entries_[table.database].at(table.name); }

  std::unique_ptr<Catalog> stored_;
  std::map<std::string, std::map<std::string, TableInMemory>> entries_;  // by database and name
};

}  // namespace

std::unique_ptr<Catalog> WithTemporaryTables(std::unique_ptr<Catalog> stored) {
  return std::make_unique<TemporaryTables>(std::move(stored));
}

}  // namespace forager::catalog
