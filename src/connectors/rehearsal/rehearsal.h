// What a dry run would have done to the storage so far, so that later statements are checked against that.
#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "base/settings.h"

namespace forager::connectors {

// A *place* is the full location of a file or folder, or a name such as "hbase:/table".
class Rehearsal {
 public:
  enum class Fate {
    kUntouched,  // the storage itself knows
    kWritten,    // it would exist, with contents that nobody knows yet
    kUnknown,    // it lies in a place that would have been written
    kRemoved,
  };

  Fate FateOf(const std::string& place) const;

  // Whether the place, or anything in it, would have been written.
  bool WritesIn(const std::string& place) const;

  // False if that is unknown.
  bool Exists(const std::string& location, const Settings& settings) const;

  void Write(const std::string& place) { Record(place, Fate::kWritten); }
  void Remove(const std::string& place) { Record(place, Fate::kRemoved); }

  // Those of the HBase tables that it would have made, by place.
  std::map<std::string, std::vector<std::string>> families;

  // The Table::DisplayName() of those that would have gained partitions whose values depend on rows or folders.
  std::set<std::string> with_unknown_partitions;

 private:
  void Record(const std::string& place, Fate fate);

  std::map<std::string, Fate> fates_;
};

}  // namespace forager::connectors
