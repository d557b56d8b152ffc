// A Metastore cannot be asked who has a folder, and may hold millions of definitions. So we read a limited number,
// nearest first: the statement's own partitions, the databases that it or the path names, their tables, all other
// tables, and last their partitions. On a small Metastore that is all of them.
#include <algorithm>
#include <set>

#include "base/text.h"
#include "catalog/metastore/reading.h"
#include "catalog/metastore/stores.h"
#include "io/file_system.h"
#include "types/partition_names.h"

namespace forager::catalog::metastore {
namespace {

constexpr int64_t kUsualBudget = 200;
// The two calls for partitions take about as long as this many tables do.
constexpr size_t kCostOfPartitions = 20;

class Survey {
 public:
  Survey(Stores& stores, std::string folder)
      : stores_(stores),
        folder_(std::move(folder)),
        budget_(std::max<int64_t>(stores.settings.GetInt("forager.metastore.neighbours", kUsualBudget), 0)) {}

  std::vector<Place> Run(std::span<const Table> tables) && {
    Texts near = DatabasesInPath();
    for (const Table& table : tables) {
      if (!seen_tables_.insert(table.DisplayName()).second) continue;
      near.insert(near.begin(), table.database);
      AddPartitions(table, budget_ / 2);
    }
    near.emplace_back(kDefaultDatabase);
    for (const std::string& database : near) AddDatabase(database);
    for (const std::string& database : near) AddTables(database);
    const Texts all = budget_ > 0 ? stores_.tables.DatabaseNames() : Texts();
    for (size_t i = 0; i < all.size() && budget_ > 0; ++i) AddDatabase(all[i]);
    for (const std::string& database : all) AddTables(database);
    for (const Table& table : partitioned_) AddPartitions(table, budget_);
    return std::move(places_);
  }

 private:
  Texts DatabasesInPath() const {
    Texts names;
    for (const std::string_view name : SplitAt(folder_, '/')) {
      if (name.ends_with(".db")) names.push_back(ToLower(name.substr(0, name.size() - 3)));
    }
    return names;
  }

  // `calls` is what it costs besides the definitions. What the user may not see, or is gone, is passed over.
  void Look(size_t calls, const std::function<void()>& look) {
    Spend(calls);
    try {
      look();
    } catch (const Refusal& refusal) {
      const std::string_view reason = refusal.what();
      const auto says = [&](std::string_view words) { return reason.find(words) != std::string_view::npos; };
      if (refusal.IsDenial() || says("not found") || says("not exist") || says("not find") || says("no database") ||
          says("Internal error processing get_partition_names"))  // Hive 2's words for a table that is gone

        return;
      Fail("cannot tell whether another table uses {}: {}", folder_, reason);
    }
  }

  void Spend(size_t count) { budget_ -= std::min(budget_, count); }

  void AddDatabase(const std::string& name) {
    if (!seen_databases_.insert(name).second) return;
    Look(1, [&] {
      if (const std::optional<Struct> record = stores_.tables.FindDatabase(name))
        places_.push_back({ToDatabase(*record, stores_.settings).location, name});
    });
  }

  // The folder's own name, or failing that the length of the start that they share.
  size_t Likeness(const std::string& table) const {
    if ((folder_ + "/").find("/" + table + "/") != std::string::npos) return SIZE_MAX;
    return std::ranges::mismatch(table, io::BaseName(folder_)).in1 - table.begin();
  }

  void AddTables(const std::string& database) {
    if (budget_ == 0 || !listed_databases_.insert(database).second) return;
    Look(1, [&] {
      Texts names = stores_.tables.Names(database);
      std::ranges::stable_sort(names, std::greater(), [&](const std::string& name) { return Likeness(name); });
      names.resize(std::min(names.size(), budget_));
      Spend(names.size());
      for (const Struct& record : stores_.tables.FindAll(database, names))
        AddTable(ToOutline(record, stores_.settings));
    });
  }

  void AddTable(const Table& table) {
    if (table.storage.location.empty() || !seen_tables_.insert(table.DisplayName()).second) return;
    places_.push_back({table.storage.location, table.database, table.name, {}, "", table.OwnsData()});
    if (!table.partition_columns.empty()) partitioned_.push_back(table);
  }

  void AddPartitions(const Table& table, size_t most) {
    if (most == 0 || table.partition_columns.empty()) return;
    Look(kCostOfPartitions, [&] {
      const auto some = stores_.partitions.List(table, static_cast<int16_t>(most > INT16_MAX ? -1 : most));
      Spend(some.size());
      stores_.partitions.Visit(table, some, [&](const Structs& records, const Texts&) {
        for (const Struct& record : records) {
          const std::string location = record.Get(of_partition::kStorage).Get(of_storage::kLocation);
          const Texts values = record.Get(of_partition::kValues);
          if (values.size() != table.partition_columns.size()) continue;
          places_.push_back({ToLocation(location, stores_.settings), table.database, table.name, values,
                             PartitionName(table, values), table.OwnsData()});
        }
      });
    });
  }

  Stores& stores_;
  std::string folder_;
  size_t budget_;
  std::set<std::string> seen_databases_;
  std::set<std::string> listed_databases_;
  std::set<std::string> seen_tables_;
  std::vector<Table> partitioned_;  // whose partitions are still to be read
  std::vector<Place> places_;
};

}  // namespace

std::vector<Place> PlacesNear(Stores& stores, const std::string& folder, std::span<const Table> tables) {
  return Survey(stores, folder).Run(tables);
}

}  // namespace forager::catalog::metastore
