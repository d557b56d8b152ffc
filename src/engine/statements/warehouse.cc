#include "engine/statements/warehouse.h"

#include <algorithm>
#include <set>

#include "base/parallel.h"
#include "base/text.h"
#include "connectors/files/discovery.h"
#include "connectors/files/load.h"
#include "connectors/files/partitions.h"
#include "connectors/files/paths.h"
#include "engine/statements/partition_specs.h"
#include "engine/statements/printing.h"
#include "types/big_decimal.h"

namespace forager::engine {
namespace {

namespace files = connectors::files;
using hiveql::FailAt;

Table OpenFiles(const Environment& environment, const hiveql::TableName& name, std::string_view statement) {
  Table table = environment.tables.Open(name);
  if (!table.handler.empty()) {
    FailAt(name.position, "{} needs a table of files, and {} is STORED BY {}", statement, table.DisplayName(),
           table.handler);
  }
  return table;
}

Table OpenPartitioned(const Environment& environment, const hiveql::TableName& name) {
  Table table = environment.tables.Open(name);
  if (table.partition_columns.empty()) FailAt(name.position, "{} is not partitioned", table.DisplayName());
  return table;
}

files::Guard MakeGuard(const Environment& environment) {
  return files::Guard([&environment] { return environment.tables.Claims(); });
}

std::vector<std::string> WholeSpec(const Table& table, const hiveql::PartitionSpec& spec, hiveql::Position position) {
  std::vector<std::string> values = StaticPartition(table, spec);
  if (values.size() < table.partition_columns.size()) {
    FailAt(spec.empty() ? position : spec.front().position,
           "the partition column {0} needs a value: PARTITION ({0}=...)", table.partition_columns[values.size()].name);
  }
  return values;
}

// The default partition equals itself, and is neither less, greater nor unequal.
bool Holds(const std::optional<Constant>& value, std::string_view comparison, const std::optional<Constant>& bound) {
  if (comparison == "=") return value == bound;
  if (!value) return false;
  if (comparison == "<>") return value != bound;
  if (!bound) return false;
  if (value == bound) return comparison.ends_with('=');
  return comparison.starts_with('<') ? *value < *bound : *bound < *value;
}

std::vector<Partition> Matching(const Table& table, std::vector<Partition> partitions,
                                const hiveql::PartitionSpec& spec) {
  for (const hiveql::PartitionTerm& term : spec) {
    const size_t column = PartitionColumnOf(table, term);
    if (!term.value) FailAt(term.position, "the partition column {} needs a value here", term.column);
    const Type& type = table.partition_columns[column].type;
    const std::string text = PartitionValueOf(table, term);
    const std::optional<Constant> bound = files::ParsePartitionValue(text, type);
    // A write would round the value, and put '' among the NULLs. Here that would name rows that were not meant.
    const std::optional<BigDecimal> number =
        type.kind == TypeKind::kDecimal ? BigDecimal::Parse(term.value->text) : std::nullopt;
    if (bound ? number && number->Stripped() != BigDecimal::Parse(text)->Stripped()
              : term.value->text != kDefaultPartition) {
      FailAt(term.value->position, "no partition can have this value as its {}; that of NULLs is '{}'", term.column,
             kDefaultPartition);
    }
    std::erase_if(partitions, [&](const Partition& partition) {
      return !Holds(files::ParsePartitionValue(partition.values[column], type), term.comparison, bound);
    });
  }
  return partitions;
}

// As in Hive, a relative path starts at the table's folder.
std::string PartitionLocation(const Table& table, const std::string& path, const Settings& settings) {
  const bool relative = !path.starts_with('/') && path.find(":/") == std::string::npos;
  return io::Resolve(relative ? io::Child(table.storage.location, path) : path, settings);
}

void MakeLocations(const Context& context, const Table& table, std::span<const Partition> partitions) {
  ParallelFor(partitions.size(), files::kParallelRequests, [&](size_t i) {
    const std::string& location = partitions[i].storage.location;
    const auto system = io::FileSystemFor(location, context.settings);
    if (system->Status(location)) return;
    system->MakeFolders(location);
    if (table.OwnsData()) return;
    context.note(fmt::format("{} did not exist, so the partition starts empty", location));
  });
}

void AddReport(std::string line, const Table& table, std::span<const Partition> partitions,
               std::vector<std::string>& lines) {
  for (const Partition& partition : partitions) {
    line += fmt::format("\t{}:{}", table.name, files::PartitionName(table, partition.values));
  }
  if (!partitions.empty()) lines.push_back(std::move(line));
}

}  // namespace

void Run(const Environment& environment, const hiveql::LoadData& load) {
  const Table table = OpenFiles(environment, load.table, "LOAD DATA");
  const std::vector<std::string> values = WholeSpec(table, load.partition, load.table.position);
  const std::vector<Partition> existing = PartitionsUnder(environment.tables, table, values);
  const auto format_of = [](const Storage& storage) {
    return std::tie(storage.input_format, storage.serde, storage.serde_properties);
  };
  if (load.overwrite && !existing.empty() && format_of(existing.front().storage) != format_of(table.storage)) {
    FailAt(load.table.position,
           "the partition has an earlier format than {}, by which the new files would be misread; DROP it first",
           table.DisplayName());
  }
  const files::LoadRequest request = {
      .source = load.local ? io::ResolveLocal(load.path)
                           : io::Resolve(load.path, environment.tables.ContextFor(table).settings),
      .keep_source = load.local,
      .overwrite = load.overwrite,
      .target = existing.empty() ? files::NewPartition(table, values) : existing.front(),
      .add_partitions = environment.tables.PartitionAdder(table)};
  files::Guard guard = MakeGuard(environment);
  for (const io::FileStatus& file : files::LoadFiles(environment.tables.ContextFor(table), guard, table, request)) {
    ++environment.outcome.files;
    environment.outcome.bytes += file.size;
  }
  environment.context.note(
      fmt::format("loaded {} into {}", Counted(environment.outcome.files, "file"), table.DisplayName()));
}

void Run(const Environment& environment, const hiveql::TruncateTable& truncate) {
  const Table table = OpenFiles(environment, truncate.table, "TRUNCATE");
  if (!table.OwnsData()) {
    FailAt(truncate.table.position,
           "{} is external, so TRUNCATE may not delete its files; set its property "
           "external.table.purge to true if it should",
           table.DisplayName());
  }
  std::vector<Partition> partitions =
      Matching(table, environment.tables.Catalog().ListPartitions(table), truncate.partition);
  if (partitions.empty() && !truncate.partition.empty()) {
    FailAt(truncate.partition.front().position, "{} has no partition with these values", table.DisplayName());
  }
  if (table.partition_columns.empty()) partitions.push_back({{}, table.storage});
  files::Guard guard = MakeGuard(environment);
  files::EmptyFolders(environment.tables.ContextFor(table), guard, table, partitions);
}

void Run(const Environment& environment, const hiveql::AddPartitions& add) {
  const Table table = OpenPartitioned(environment, add.table);
  std::set<files::PartitionValues> taken;
  for (const Partition& partition : environment.tables.Catalog().ListPartitions(table)) {
    taken.insert(files::CanonicalValues(table, partition.values));
  }
  std::vector<Partition> added;
  for (const auto& [spec, location] : add.items) {
    Partition partition = files::NewPartition(table, WholeSpec(table, spec, add.table.position));
    if (!location.empty())
      partition.storage.location = PartitionLocation(table, location, environment.tables.ContextFor(table).settings);
    if (taken.insert(partition.values).second) {
      added.push_back(std::move(partition));
    } else if (!add.if_not_exists) {
      FailAt(spec.front().position, "the partition {} exists already; DROP it first, or say IF NOT EXISTS",
             files::PartitionName(table, partition.values));
    }
  }
  MakeLocations(environment.tables.ContextFor(table), table, added);
  environment.tables.Catalog().AddPartitions(table, added);
}

void Run(const Environment& environment, const hiveql::DropPartitions& drop) {
  const Table table = OpenPartitioned(environment, drop.table);
  const std::vector<Partition> all = environment.tables.Catalog().ListPartitions(table);
  const bool may_be_missing =
      drop.if_exists || environment.context.settings.GetBool("hive.exec.drop.ignorenonexistent", true);
  std::set<files::PartitionValues> seen;
  std::vector<Partition> dropped;
  for (const hiveql::PartitionSpec& spec : drop.partitions) {
    const std::vector<Partition> matches = Matching(table, all, spec);
    if (matches.empty() && !may_be_missing)
      FailAt(spec.front().position, "{} has no such partition", table.DisplayName());
    std::ranges::copy_if(matches, std::back_inserter(dropped),
                         [&](const Partition& match) { return seen.insert(match.values).second; });
  }
  files::Guard guard = MakeGuard(environment);
  if (table.OwnsData())
    files::DropFolders(environment.tables.ContextFor(table), guard, table, dropped, /*whole_table=*/false, drop.purge);
  environment.tables.Catalog().RemovePartitions(table, dropped);
  environment.context.note(fmt::format("dropped {} of {}", Counted(dropped.size(), "partition"), table.DisplayName()));
}

void Run(const Environment& environment, const hiveql::RepairTable& repair) {
  const Table table = OpenPartitioned(environment, repair.table);
  const Context& context = environment.tables.ContextFor(table);
  catalog::Catalog& catalog = environment.tables.Catalog();
  const std::vector<Partition> known = catalog.ListPartitions(table);
  const std::vector<Partition> lost = files::FindLostPartitions(context, known);
  const std::vector<Partition> found =
      repair.add ? files::FindNewPartitions(context, table, known) : std::vector<Partition>();
  if (!repair.repair) {
    std::vector<std::string> lines;
    AddReport("Partitions not in metastore:", table, found, lines);
    AddReport("Partitions missing from filesystem:", table, lost, lines);
    return PrintTexts(environment.console, {"msck"}, lines);
  }
  catalog.AddPartitions(table, found);
  if (repair.drop) catalog.RemovePartitions(table, lost);
  context.note(fmt::format("added {} to {}{}", Counted(found.size(), "partition"), table.DisplayName(),
                           lost.empty() ? ""
                                        : fmt::format(", and {} {} with no folder", repair.drop ? "dropped" : "kept",
                                                      WithCommas(lost.size()))));
}

void Run(const Environment& environment, const hiveql::ShowPartitions& show) {
  const Table table = OpenPartitioned(environment, show.table);
  std::vector<std::string> names;
  for (const Partition& partition :
       Matching(table, environment.tables.Catalog().ListPartitions(table), show.partition)) {
    names.push_back(files::PartitionName(table, partition.values));
  }
  PrintTexts(environment.console, {"partition"}, names);
}

}  // namespace forager::engine
