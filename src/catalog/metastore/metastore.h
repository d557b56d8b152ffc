// A Hive Metastore as the catalog.
#pragma once

#include <functional>
#include <memory>
#include <string>

#include "base/settings.h"
#include "catalog/catalog.h"

namespace forager::catalog::metastore {

// hive.metastore.uris; empty if forager's own catalog is to be used.
std::string ConfiguredUris(const Settings& settings);

inline bool IsConfigured(const Settings& settings) { return !ConfiguredUris(settings).empty(); }

// Connects on first use. `settings` outlive the catalog.
std::unique_ptr<Catalog> Open(const Settings& settings, std::function<void(const std::string&)> note);

struct Server {
  std::string address;
  std::string version;  // before Hive 4 only as near as its methods tell: "1.x", "2.0 or 2.1", "2.2 or 2.3", "3.x"
};

// Connects to the first that answers, and logs in. Throws an Error with the cause and the cure.
Server ServerVersion(const Settings& settings);

}  // namespace forager::catalog::metastore
