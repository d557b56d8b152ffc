#pragma once

#include <optional>
#include <span>

#include "catalog/metastore/client.h"
#include "catalog/metastore/read_back.h"
#include "types/table.h"

namespace forager::catalog::metastore {

// Calls `action` with each run of at most `size` items.
template <typename T, typename Action>
void InBatches(std::span<const T> items, size_t size, const Action& action) {
  for (size_t at = 0; at < items.size(); at += size) action(items.subspan(at, std::min(size, items.size() - at)));
}

// The records of databases and tables. What is stored is read back; if it was damaged, the change is undone and fails.
// The Metastore is never asked to delete data.
class TableStore {
 public:
  TableStore(Client& client, Note note) : client_(client), note_(std::move(note)) {}

  Texts DatabaseNames();
  std::optional<Struct> FindDatabase(const std::string& name);
  void AddDatabase(const Struct& record);
  void ReplaceDatabase(const Struct& old, const Struct& record);
  void RemoveDatabase(const std::string& name);

  Texts Names(const std::string& database);
  std::optional<Struct> Find(const std::string& database, const std::string& name);
  Structs FindAll(const std::string& database, std::span<const std::string> names);

  // Throws an Error if the table is gone, or is one that only Hive can change safely.
  Struct GetToChange(const std::string& database, const std::string& name);

  void Add(const Struct& record);
  void Replace(const Struct& old, const Struct& record);
  void Remove(const std::string& database, const std::string& name);

  // Replace(), for a change that adds no text.
  void Put(const Struct& record);

 private:
  // Returns false if the name is taken.
  bool Create(std::string_view method, const Struct& record, const std::function<bool()>& is_ours);
  void Drop(std::string_view method, const Struct& arguments, const std::function<bool()>& is_gone);
  void Check(const TextMap& sent, const TextMap& stored, const std::function<void()>& undo);

  Client& client_;
  Note note_;
};

}  // namespace forager::catalog::metastore
