// As much of a ZooKeeper client as it takes to find HBase's servers.
#pragma once

#include <atomic>
#include <string>
#include <vector>

#include "base/settings.h"
#include "io/socket.h"

namespace forager::hbase {

// Thread-safe. It holds no session between calls.
class ZooKeeper {
 public:
  // Throws an Error if the settings name no quorum.
  explicit ZooKeeper(const Settings& settings);

  // The data of one of HBase's znodes, such as "master", from the first member that answers. Throws Transient, with
  // `patience`, if none does or the znode is absent.
  std::string Read(std::string_view node, Duration patience);

 private:
  std::vector<io::Address> members_;
  std::string parent_;
  std::atomic<size_t> preferred_ = 0;  // the member that answered last
};

}  // namespace forager::hbase
