// The name and definition of an HBase table.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/settings.h"

namespace forager::hbase {

struct TableName {
  std::string space = "default";  // the namespace
  std::string name;

  // "name" or "namespace:name". Throws an Error for what HBase does not allow.
  static TableName Parse(std::string_view text);

  // As HBase prints it: without the namespace if that is `default`.
  std::string Text() const;

  bool operator==(const TableName&) const = default;
};

struct Family {
  std::string name;
  // As the HBase shell names them: COMPRESSION, BLOCKSIZE, BLOOMFILTER, VERSIONS. One that is absent has its default.
  Settings attributes;
};

struct Schema {
  Settings attributes;           // MAX_FILESIZE, DURABILITY
  std::vector<Family> families;  // by name
  bool hidden = false;           // the table exists, but the user may not see its definition

  const Family* FindFamily(std::string_view name) const;
};

}  // namespace forager::hbase
