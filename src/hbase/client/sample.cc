#include "hbase/client/sample.h"

#include <algorithm>

namespace forager::hbase {

uint64_t SampleCells(Cluster& cluster, const TableName& table, ScanSpec spec, uint64_t rows,
                     const std::function<void(const Cell&)>& visit) {
  constexpr size_t kMostPlaces = 16;
  const std::vector<Region> regions = cluster.Regions(table);
  const size_t places = std::min(regions.size(), kMostPlaces);
  uint64_t seen = 0;
  for (size_t place = 0; place < places && seen < rows; ++place) {
    const KeyRange keys = {regions[regions.size() * place / places].keys.start,
                           regions[regions.size() * (place + 1) / places - 1].keys.end};
    spec.limit = (rows - seen - 1) / (places - place) + 1;
    Scanner scanner(cluster, table, keys, spec);
    for (; RowBuffer* buffer = scanner.Fetch(); ++seen) buffer->ReadRow(visit);
  }
  return seen;
}

}  // namespace forager::hbase
