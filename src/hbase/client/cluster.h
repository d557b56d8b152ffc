// An HBase cluster as its clients see it.
#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "base/settings.h"
#include "hbase/client/region.h"
#include "hbase/schema.h"

namespace forager::hbase {

class Router;

struct FamilyFile {
  std::string family;
  std::string path;  // a URI that the region server can open. Base names must be unique within a load
};

struct LoadResult {
  enum class Outcome {
    kLoaded,
    // The region has split, merged or closed, and took no file. List the regions again.
    kRegionGone,
    // The server answered `loaded=false`: a file lies outside the region, or it hit a fault that only its log names.
    kRefused,
    // The reply was lost, or the server failed midway. Any of the files may be loaded, and the others may have moved to
    // the token's folder, which the clean-up deletes.
    kUnknown,
  };

  Outcome outcome = Outcome::kLoaded;
  std::string reason;  // names the server, unless all is loaded
};

// Thread-safe. Connects on first use. Calls outlast moves, splits and restarts, and throw an Error at their deadline.
class Cluster {
 public:
  explicit Cluster(const Settings& settings);
  ~Cluster();

  // Nothing if the table or its namespace is missing.
  std::optional<Schema> Describe(const TableName& table);
  bool HasNamespace(const std::string& space);

  // Returns once all regions are open. `split_keys` rise, and none is empty.
  void Create(const TableName& table, const Schema& schema, std::span<const std::string> split_keys);

  // Disables and deletes. A missing table is no error.
  void Drop(const TableName& table);

  // Deletes every row, and keeps the borders of the regions.
  void Truncate(const TableName& table);

  // Read afresh. They are in key order and tile the key space. A missing or disabled table is an Error.
  std::vector<Region> Regions(const TableName& table);

  // As last known.
  Region RegionOf(const TableName& table, std::string_view row);

  // Returns the token for a bulk load, which is the URI of a staging folder of the server's.
  std::string PrepareBulkLoad(const TableName& table);

  // Offers files to one region, wherever it is served by now. The offer is repeated only where the server cannot have
  // acted on it. The server moves the files, or copies them if `copy`.
  LoadResult BulkLoad(const TableName& table, const Region& region, std::span<const FamilyFile> files,
                      const std::string& token, bool copy = false);

  // Deletes the token's folder, with whatever it still holds.
  void CleanupBulkLoad(const TableName& table, const std::string& token);

  // For scanners and putters.
  Router& Routes() { return *router_; }

 private:
  std::unique_ptr<Router> router_;
};

}  // namespace forager::hbase
