#include "engine/statements/warehouse.h"

#include "connectors/files/partitions.h"
#include "engine/statements/partition_specs.h"
#include "engine/statements/printing.h"

namespace forager::engine {

void Run(const Environment& environment, const hiveql::ShowPartitions& show) {
  const Table table = environment.tables.Open(show.table);
  std::vector<std::string> names;
  for (const Partition& partition :
       PartitionsUnder(environment.tables, table, StaticPartition(table, show.partition))) {
    names.push_back(connectors::files::PartitionName(table, partition.values));
  }
  PrintTexts(environment.console, {"partition"}, names);
}

}  // namespace forager::engine
