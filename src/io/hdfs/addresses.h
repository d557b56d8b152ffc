#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/settings.h"
#include "io/socket.h"

namespace forager::io {

struct WebAddress {
  std::string server;   // "host:port"
  std::string setting;  // that gives it, or would
};

// Where the NameNodes of hdfs://`authority` answer HTTP: one, or those of a name service. The address of one cluster is
// never given for another.
std::vector<WebAddress> FindWebAddresses(std::string_view authority, const Settings& settings);

// Where they answer Hadoop's RPC. Empty if the settings do not say.
std::vector<Address> FindRpcAddresses(std::string_view authority, const Settings& settings);

}  // namespace forager::io
