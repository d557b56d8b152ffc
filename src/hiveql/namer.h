#pragma once

#include <set>
#include <string>
#include <string_view>

namespace forager::hiveql {

// Gives the columns of a table, or the fields of a STRUCT, names that HiveQL takes and that differ.
class Namer {
 public:
  // In lower case, with _ for punctuation and none at either end. Letters outside ASCII stay.
  std::string NameFor(std::string_view key);

 private:
  std::set<std::string> taken_;
};

}  // namespace forager::hiveql
