#pragma once

#include <string>
#include <string_view>

#include "io/socket.h"

namespace forager::hbase {

// The rows from `start` up to but not including `end`. An empty `end` is the end of the table.
struct KeyRange {
  std::string start;
  std::string end;

  bool Contains(std::string_view row) const { return row >= start && (end.empty() || row < end); }
  bool operator==(const KeyRange&) const = default;
};

struct Region {
  std::string name;  // "table,start,id.hash.", which a split or a merge changes
  KeyRange keys;
  io::Address server;
};

}  // namespace forager::hbase
