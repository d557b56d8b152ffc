#pragma once

#include <functional>
#include <span>

#include "catalog/metastore/client.h"
#include "types/table.h"

namespace forager::catalog::metastore {

// The records of partitions, which travel in batches. They are named by their values alone.
class PartitionStore {
 public:
  using Partitions = std::span<const Partition>;

  explicit PartitionStore(Client& client) : client_(client) {}

  // In order, with no storage. `most` of -1 gives all.
  std::vector<Partition> List(const Table& table, int16_t most = -1);

  // Gives `visit` the records of those that exist, and their names, a batch at a time.
  void Visit(const Table& table, Partitions partitions, const std::function<void(Structs, const Texts&)>& visit);

  // Those that exist are left as they are. Any whose text the Metastore garbles are removed again, which is an Error.
  void Add(const Table& table, const Struct& table_record, Partitions partitions);

  void Replace(const Table& table, Partitions partitions);
  void Put(const Table& table, const Structs& records);
  void Remove(const Table& table, Partitions partitions);

 private:
  Texts Names(const Table& table, int16_t most);
  Texts NamesOf(const Table& table, Partitions partitions) const;
  Structs Fetch(const Table& table, const Texts& names);
  void Drop(const Table& table, const Texts& names);
  void Create(const Table& table, const Structs& records);
  void CreateAndCheck(const Table& table, const Structs& records, const Texts& existing);
  std::string FindDamage(const Table& table, const Structs& sent);

  Client& client_;
  TextMap odd_names_;  // where the stored name is not the one that the values give; by the table and the latter
};

}  // namespace forager::catalog::metastore
