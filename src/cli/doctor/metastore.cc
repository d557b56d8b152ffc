#include "catalog/metastore/metastore.h"

#include "base/error.h"
#include "base/text.h"
#include "cli/doctor/checks.h"

namespace forager::cli::doctor {

Findings CheckMetastore(const Settings& settings) {
  Findings findings;
  const std::string list = catalog::metastore::ConfiguredUris(settings);
  std::vector<std::string_view> uris = SplitAt(list, ',');
  std::erase_if(uris, [](std::string_view uri) { return Trim(uri).empty(); });
  if (uris.empty()) {
    findings.Add(Verdict::kSkipped, "Metastore",
                 "hive.metastore.uris is not set; HIVE_CONF_DIR is the folder of hive-site.xml");
  }
  findings.RunEach("Metastore", uris.size(), true, [&](size_t i) {
    Settings of_one = settings;
    of_one.Set("hive.metastore.uris", std::string(uris[i]));
    const catalog::metastore::Server server = catalog::metastore::ServerVersion(of_one);
    return fmt::format("{} answers, as version {}", server.address, server.version);
  });
  return findings;
}

}  // namespace forager::cli::doctor
