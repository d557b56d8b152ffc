#include "formats/columnar/elements.h"

#include <array>
#include <numeric>

namespace forager::formats {

Indexes AllRows(size_t count) {
  static constexpr auto kRows = [] {
    std::array<uint32_t, kBatchRows> rows{};
    std::iota(rows.begin(), rows.end(), 0);
    return rows;
  }();
  return Indexes(kRows).first(count);
}

std::vector<uint32_t> ItemsOf(Vector& list, Indexes indexes) {
  const auto* entries = Elements<duckdb::list_entry_t>(list);
  std::vector<uint32_t> items;
  items.reserve(indexes.size());
  for (const uint32_t index : indexes) {
    if (IsNull(list, index)) continue;
    for (size_t i = 0; i < entries[index].length; ++i) items.push_back(entries[index].offset + i);
  }
  return items;
}

}  // namespace forager::formats
