#include "engine/execution/partition_pruning.h"

#include <algorithm>

#include "connectors/files/partitions.h"
#include "engine/duck/database.h"
#include "engine/functions/kernels.h"

namespace forager::engine {
namespace {

constexpr uint64_t kMemory = uint64_t{64} << 20;

// A row for each partition, with its index as the origin.
duck::Source::Reader ReadPartitions(const Step& scan, const std::vector<Partition>& partitions) {
  return [&scan, &partitions, next = size_t{0}](DataChunk& out) mutable {
    out.SetCardinality(std::min(kBatchRows, partitions.size() - next));
    for (size_t row = 0; row < out.size(); ++row, ++next) {
      for (size_t i = 0; i < scan.outputs.size(); ++i) {
        const std::string& text = partitions[next].values[scan.table_columns[i]];
        StoreConstant(out.data[i], row, connectors::files::ParsePartitionValue(text, scan.outputs[i].value.type));
      }
      Elements<uint64_t>(out.data.back())[row] = next;
    }
  };
}

}  // namespace

std::vector<Partition> PrunePartitions(Step& scan, std::vector<Partition> partitions) {
  const size_t data_columns = scan.table->columns.size();
  Step list = {.kind = Step::Kind::kScan, .origin = scan.origin};
  ColumnSet partition_columns;
  for (size_t i = 0; i < scan.outputs.size(); ++i) {
    if (scan.table_columns[i] < data_columns) continue;
    list.outputs.push_back(scan.outputs[i]);
    list.table_columns.push_back(scan.table_columns[i] - data_columns);
    partition_columns.insert(scan.outputs[i].id);
  }
  for (Scalar& condition : std::exchange(scan.conditions, {})) {
    (UsesOnly(condition, partition_columns) && !IsVolatile(condition) ? list : scan)
        .conditions.push_back(std::move(condition));
  }
  if (list.conditions.empty()) return partitions;

  const Scalar filter = Conjunction(list.conditions);
  const Scalar index = ColumnRef(list.origin, {TypeKind::kBigInt}, "");
  duck::Source source = {.open = [&] { return ReadPartitions(list, partitions); }, .filter = &filter};
  std::vector<size_t> kept;
  const auto keep = [&](DataChunk& rows) {
    std::copy_n(Elements<uint64_t>(rows.data[0]), rows.size(), std::back_inserter(kept));
  };
  duck::Database({.memory = kMemory})
      .Run({list, {&index, 1}, [&](const Step&) { return source; }, keep, /*ordered=*/true});
  std::vector<Partition> pruned;
  pruned.reserve(kept.size());
  for (const size_t i : kept) pruned.push_back(std::move(partitions[i]));
  return pruned;
}

}  // namespace forager::engine
