#pragma once

#include <map>

#include "catalog/catalog.h"

namespace forager::catalog {

// A table and its partitions, as a catalog that is not stored holds them. The calls mean what Catalog's do.
struct TableInMemory {
  std::vector<Partition> ListPartitions() const {
    std::vector<Partition> list;
    for (const auto& [values, storage] : partitions) list.push_back({values, storage});
    return list;
  }

  void AddPartitions(std::span<const Partition> added) {
    for (const auto& [values, storage] : added) partitions.emplace(values, storage);
  }

  void RemovePartitions(std::span<const Partition> removed) {
    for (const Partition& partition : removed) partitions.erase(partition.values);
  }

  Table table;
  std::map<std::vector<std::string>, Storage> partitions;
};

}  // namespace forager::catalog
