// Deleting users' data: what must never go, and the trash.
#pragma once

#include <functional>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "base/context.h"
#include "types/table.h"

namespace forager::connectors::files {

// A place that the catalog gives to someone.
struct Claim {
  std::string location;
  std::string owner;                   // for messages: "the warehouse", "the data of table t"
  std::string table;                   // Table::DisplayName(); empty for a folder that no table may clear
  std::vector<std::string> partition;  // empty for the table's own folder
  bool owns_data = false;              // as Table::OwnsData()
};

struct ListClaims {
  // `folder` is the first of those that are to go.
  std::function<std::vector<Claim>(const std::string& folder)> list;
  // The list is slow to make, and has only folders. So it is not made to clear a folder that holds just files.
  bool is_remote = false;
};

// Keeps a statement that deletes a folder's contents from taking more than it names. For one thread at a time.
class Guard {
 public:
  // `claims` is called at most once, and only if something is to be deleted.
  explicit Guard(ListClaims claims) : list_claims_(std::move(claims)) {}

  // Throws an Error if `folder` is or holds the root, home, current or temporary folder, or if it holds a claim that
  // `leaving` does not excuse. Returns a claim that owns the data in this very folder, or null.
  const Claim* Check(const std::string& folder, const Settings& settings,
                     const std::function<bool(const Claim&)>& leaving = {});

 private:
  void Load(const std::string& folder);
  bool CanHoldNoClaim(const std::string& folder, const Settings& settings);

  ListClaims list_claims_;
  size_t looks_ = 0;
  std::multimap<std::string, Claim> claims_;  // by real path
};

// Whether what the table deletes goes to the trash: fs.trash.interval is set, and auto.purge is not.
bool UsesTrash(const Table& table, const Settings& settings);

// Makes the folder of the trash that takes the entries of `folder`, and returns it.
std::string MakeTrashFolder(const std::string& folder, const Settings& settings);

// Deletes a file or folder, if it exists, or moves it to the trash. Of a symbolic link only the link goes.
void Discard(const std::string& path, bool to_trash, const Settings& settings);

// The folders of `partitions`, and with `whole_table` the table's own, but for those that another table shares. Throws
// an Error if one must not go.
std::vector<std::string> FoldersToDrop(const Context& context, Guard& guard, const Table& table,
                                       std::span<const Partition> partitions, bool whole_table);

// Deletes those folders. `first` is called once they are known to be free to go.
void DropFolders(const Context& context, Guard& guard, const Table& table, std::span<const Partition> partitions,
                 bool whole_table, bool purge, const std::function<void()>& first = {});

}  // namespace forager::connectors::files
