#pragma once

#include <memory>
#include <string>
#include <vector>

#include "connectors/connector.h"

namespace forager::engine {

// The splits of one statement, numbered in source order. plan/plan.h has the form of an origin.
class Origins {
 public:
  // Takes a scan's splits, and returns the number of the first.
  size_t Add(std::vector<std::unique_ptr<connectors::Split>> splits);

  // Gives a list of VALUES the next place, and returns the origin of its first row.
  int64_t AddValues();

  connectors::Split& Split(size_t number) const { return *splits_[number]; }

  // "hdfs://a/b.csv, line 7". It may be slow.
  std::string Describe(int64_t origin) const;

 private:
  std::vector<std::unique_ptr<connectors::Split>> splits_;  // null for VALUES
};

}  // namespace forager::engine
