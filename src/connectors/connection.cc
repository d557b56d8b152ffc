#include "connectors/connection.h"

#include <algorithm>

namespace forager::connectors {

Settings ConnectionSettings(const Settings& properties) {
  constexpr std::string_view kPrefixes[] = {
      "hbase.zookeeper.",
      "zookeeper.",
      "hbase.client.",
      "hbase.rpc.",
      "hbase.security.authentication",
      "fs.defaultFS",
      "fs.trash.",
      "dfs.",
      "hadoop.security.authentication",
  };
  Settings connection;
  for (const auto& [name, value] : properties.Entries()) {
    const auto starts = [&](std::string_view prefix) { return name.starts_with(prefix); };
    if (std::ranges::any_of(kPrefixes, starts) && name.find("password") == std::string::npos)
      connection.Set(name, value);
  }
  return connection;
}

}  // namespace forager::connectors
