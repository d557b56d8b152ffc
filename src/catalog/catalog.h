// Where the definitions of databases, tables and partitions are kept. A catalog never touches a table's data.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "types/table.h"

namespace forager::catalog {

// Always exists, and cannot be removed.
constexpr std::string_view kDefaultDatabase = "default";

// Table properties that stand for what a Metastore keeps in fields of its own.
constexpr std::string_view kExternalProperty = "EXTERNAL";
constexpr const char* kOwnerProperty = "forager.owner";
constexpr const char* kCreationTimeProperty = "forager.create.time";

class SharedCatalog;

struct Database {
  std::string name;
  std::string location;  // empty if it has none of its own
  std::string comment;
  std::string owner;
  bool owner_is_role = false;
  Settings properties;

  bool operator==(const Database&) const = default;
};

// A table or a partition that gets another name, and perhaps another folder.
struct Move {
  struct End {
    std::string database;
    std::string table;
    std::vector<std::string> partition;  // empty for the whole table
    std::string folder;

    bool operator==(const End&) const = default;
  };

  End from;
  End to;

  bool operator==(const Move&) const = default;
};

// Names are in lower case, and lists of them are sorted. Each change is made whole or not at all, and other processes
// see it at once. Adding a name that is taken, or changing something that is not there, throws an Error that says so.
// For one thread at a time.
class Catalog {
 public:
  virtual ~Catalog() = default;

  // Makes all the changes of `action` as one. Other processes' changes wait meanwhile. A shared catalog cannot, and
  // just runs it.
  virtual void Atomically(const std::function<void()>& action) = 0;

  virtual std::optional<Database> FindDatabase(const std::string& name) = 0;
  virtual std::vector<std::string> ListDatabases() = 0;
  virtual void AddDatabase(const Database& database) = 0;
  virtual void ReplaceDatabase(const Database& database) = 0;
  // Refuses a database that still has tables.
  virtual void RemoveDatabase(const std::string& name) = 0;

  virtual std::optional<Table> FindTable(const std::string& database, const std::string& name) = 0;
  virtual std::vector<std::string> ListTables(const std::string& database) = 0;
  virtual std::vector<std::string> OnlyViews(const std::string& database, std::vector<std::string> names);
  virtual void AddTable(const Table& table) = 0;
  // Gives the table of that name a new definition. Its partitions stay.
  virtual void ReplaceTable(const Table& table) = 0;
  // Removes its partitions too.
  virtual void RemoveTable(const Table& table) = 0;

  // Ordered by the bytes of their values, column by column.
  virtual std::vector<Partition> ListPartitions(const Table& table) = 0;
  // The same in two steps, between which most can be left out: the first gives perhaps only their values, and the
  // second the rest, of those that still exist.
  virtual std::vector<Partition> NamePartitions(const Table& table) { return ListPartitions(table); }
  virtual std::vector<Partition> CompletePartitions(const Table& /*table*/, std::vector<Partition> named) {
    return named;
  }
  // Those that exist are left as they are.
  virtual void AddPartitions(const Table& table, std::span<const Partition> partitions) = 0;
  // Gives them another storage.
  virtual void ReplacePartitions(const Table& table, std::span<const Partition> partitions);
  // Goes by their values alone, and passes over those that do not exist.
  virtual void RemovePartitions(const Table& table, std::span<const Partition> partitions) = 0;

  // The one move whose folder may have been renamed, while the definitions above do not show it yet.
  virtual std::optional<Move> PendingMove() = 0;
  virtual void SetPendingMove(const std::optional<Move>& move) = 0;

  // Null unless other programs use this catalog too.
  virtual SharedCatalog* Shared() { return nullptr; }

 protected:
  void RequireDatabase(const std::string& name);
  void RequireRemovable(const std::string& database);
};

// The catalog in a SQLite file in `local_folder`. Nothing is made or changed on disk until the first change.
std::unique_ptr<Catalog> OpenEmbeddedCatalog(const std::string& local_folder);

}  // namespace forager::catalog
