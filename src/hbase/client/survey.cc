#include "hbase/client/survey.h"

#include <set>

#include "hbase/client/router.h"
#include "hbase/client/wire.h"

namespace forager::hbase {
namespace {

using Direction = RegionScan::Direction;

wire::RegionLoadResponse AskForLoads(Channels& channels, const TableName& table, const io::Address& server) {
  constexpr Duration kBriefly(2000);
  wire::TableRequest request;
  Fill(request.mutable_table(), table);
  wire::RegionLoadResponse response;
  try {
    Call(channels, {server, Service::kAdmin}, "GetRegionLoad", request, {}, kBriefly).Finish(response);
  } catch (const Error&) {
    response.Clear();
  }
  return response;
}

std::optional<std::string> FirstKey(Channels& channels, const Region& region, const KeyRange& keys,
                                    Direction direction) {
  try {
    RegionScan scan(channels, region, keys, {.filter = AllOf({FirstCellOnly(), WithoutValues()}), .limit = 1},
                    direction);
    RowBuffer rows;
    scan.Receive(rows);
    if (rows.Rows() == 0) return std::nullopt;
    return std::string(rows.ReadRow([](const Cell&) {}));
  } catch (const Error&) {
    return std::nullopt;
  }
}

}  // namespace

std::map<std::string, uint64_t> RegionSizes(Cluster& cluster, const TableName& table, std::span<const Region> regions) {
  std::set<io::Address> servers;
  for (const Region& region : regions) servers.insert(region.server);
  std::map<std::string, uint64_t> sizes;
  for (const io::Address& server : servers) {
    const wire::RegionLoadResponse response = AskForLoads(cluster.Routes().Links(), table, server);
    for (const wire::RegionLoadResponse::Load& load : response.loads()) {
      const uint64_t in_files = std::max(load.uncompressed_megabytes(), load.stored_megabytes());
      sizes[load.region().name()] = (in_files + load.memstore_megabytes()) << 20;
    }
  }
  return sizes;
}

std::optional<KeyRange> OccupiedRange(Cluster& cluster, const Region& region, const KeyRange& keys) {
  Channels& channels = cluster.Routes().Links();
  const std::optional<std::string> first = FirstKey(channels, region, keys, Direction::kForward);
  if (!first) return std::nullopt;
  const std::optional<std::string> last = FirstKey(channels, region, {keys.end, *first}, Direction::kBackward);
  if (!last) return std::nullopt;
  return KeyRange{*first, KeyRange::OneRow(*last).end}.Within(keys);
}

}  // namespace forager::hbase
