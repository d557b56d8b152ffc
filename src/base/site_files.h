// A cluster's settings, from the *-site.xml files that its own clients read.
#pragma once

#include <string>

#include "base/settings.h"

namespace forager {

// Each may be empty.
struct SiteFolders {
  std::string hadoop;
  std::string hbase;
  std::string hive;

  // HADOOP_CONF_DIR, HBASE_CONF_DIR and HIVE_CONF_DIR.
  static SiteFolders FromEnvironment();
};

// Reads the folders in that order, and a later value wins unless the earlier is <final>. hive-site.xml counts only in
// Hive's folder. `overrides` win over all files, and also reach the ${variables} in their values.
Settings LoadSiteFiles(const SiteFolders& folders, const Settings& overrides);

}  // namespace forager
