// Questions about a cluster itself, which change nothing. Failures are Errors.
#pragma once

#include <string>
#include <vector>

#include "hbase/client/cluster.h"

namespace forager::hbase {

struct MasterStatus {
  io::Address address;
  std::string version;
  std::vector<io::Address> region_servers;  // those that the master takes for alive, in order
};

MasterStatus AskMasterForStatus(Cluster& cluster);

// Connects and logs in, once.
void Greet(Cluster& cluster, const io::Address& region_server);

// Those on which the user has any right.
size_t CountTables(Cluster& cluster);

// With HBase's numbers.
enum class Right { kRead = 0, kWrite = 1, kCreate = 3 };

// On all of a table. Without the access controller everyone has every right.
bool HasRight(Cluster& cluster, const TableName& table, Right right);

}  // namespace forager::hbase
