#include "connectors/files/sink/targets.h"

#include "base/error.h"
#include "base/text.h"

namespace forager::connectors::files {
namespace {

constexpr std::string_view kLimitSetting = "hive.exec.max.dynamic.partitions";
constexpr int64_t kDefaultLimit = 100'000;

}  // namespace

Targets::Targets(const Context& context, const Table& table, const WriteRequest& request)
    : table_(table),
      limit_(std::max<int64_t>(context.settings.GetInt(kLimitSetting, kDefaultLimit), 1)),
      complete_(request.complete_partition),
      formats_(table, context.settings) {
  for (const Partition& partition : request.partitions)
    existing_.emplace(CanonicalValues(table, partition.values), partition);
}

const Target& Targets::For(const PartitionValues& values) {
  const std::lock_guard lock(mutex_);
  if (const auto known = targets_.find(values); known != targets_.end()) return known->second;
  if (targets_.size() == limit_) {
    Fail(
        "the statement writes more than {} of {}; check that the partition columns come last in the select list, or "
        "raise {}",
        Counted(limit_, "partition"), table_.DisplayName(), kLimitSetting);
  }
  const auto existing = existing_.find(values);
  Partition partition = existing == existing_.end() ? NewPartition(table_, values) : existing->second;
  if (partition.storage.location.empty()) partition = complete_(partition);
  auto format = formats_.For(partition.storage);
  return targets_.emplace(values, Target{std::move(partition), std::move(format)}).first->second;
}

}  // namespace forager::connectors::files
