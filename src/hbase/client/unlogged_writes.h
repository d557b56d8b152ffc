// Puts that skip the write-ahead log are only in a server's memory until their region is flushed.
#pragma once

#include <map>
#include <mutex>
#include <string>

#include "hbase/client/cluster.h"

namespace forager::hbase {

// Thread-safe.
class UnloggedWrites {
 public:
  UnloggedWrites(Cluster& cluster, TableName table) : router_(cluster.Routes()), table_(std::move(table)) {}

  // To be called before puts are sent to `region`. Throws CallFailure.
  void Expect(const Region& region);

  // Flushes the regions written to, and then throws an Error unless each server that took puts is still the same
  // process. A region that moves or splits is flushed as it closes, so only a lost server loses rows.
  void MakeDurable(size_t threads);

 private:
  uint64_t StartCode(const io::Address& server);
  void Flush(KeyRange keys);
  void CheckSurvived(const io::Address& server, uint64_t start_code);

  Router& router_;
  TableName table_;

  std::mutex mutex_;  // guards what follows
  std::map<io::Address, uint64_t> start_codes_;
  std::map<std::string, KeyRange> regions_;  // by name
};

}  // namespace forager::hbase
