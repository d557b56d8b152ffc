#include "engine/statements/partition_specs.h"

#include <algorithm>

#include "base/text.h"
#include "connectors/files/partitions.h"
#include "engine/analysis/expressions.h"
#include "engine/functions/conversions.h"
#include "engine/functions/kernels.h"

namespace forager::engine {

using hiveql::FailAt;

size_t PartitionColumnOf(const Table& table, const hiveql::PartitionTerm& term) {
  if (const std::optional<size_t> index = FindColumn(table.partition_columns, term.column)) return *index;
  if (table.partition_columns.empty()) FailAt(term.position, "{} has no partitions", table.DisplayName());
  FailAt(term.position, "{} is partitioned by {}, not by {}", table.DisplayName(),
         Join(ColumnNames(table.partition_columns), ", "), term.column);
}

std::string PartitionValueOf(const Table& table, const hiveql::PartitionTerm& term) {
  const Type& type = table.partition_columns[PartitionColumnOf(table, term)].type;
  // A number keeps its spelling, so month=01 names the partition '01' of a STRING column.
  const bool as_written = term.value->kind == hiveql::Expression::Kind::kNumber && type.IsText();
  const Settings none;
  const Circumstances circumstances = {none};
  const Scalar value =
      as_written ? Literal({TypeKind::kString}, term.value->text) : Scope(&circumstances).Analyze(*term.value);
  if (value.value == Constant(std::string(kDefaultPartition))) return std::string(kDefaultPartition);
  if (!value.IsLiteral() || !CanConvert(value.type, type)) {
    FailAt(term.value->position, "the partition column {} needs a constant {}", term.column, ToUpper(type.Name()));
  }
  Vector given(MemoryType(value.type), 1);
  Vector converted(MemoryType(type), 1);
  StoreConstant(given, 0, value.value);
  Convert(given, value.type, 1, converted, type, [&](size_t, const std::string& found, const std::string& problem) {
    FailAt(term.value->position, "the partition column {}: {} {}", term.column, Quote(found), problem);
  });
  return connectors::files::PartitionValueText(converted, 0, type);
}

std::vector<std::string> StaticPartition(const Table& table, const hiveql::PartitionSpec& spec) {
  std::vector<const hiveql::PartitionTerm*> terms(table.partition_columns.size());
  for (const hiveql::PartitionTerm& term : spec) {
    if (std::exchange(terms[PartitionColumnOf(table, term)], &term) != nullptr)
      FailAt(term.position, "the partition column {} is given twice", term.column);
  }
  std::vector<std::string> values;
  for (size_t i = 0; i < terms.size(); ++i) {
    if (terms[i] == nullptr || !terms[i]->value) continue;
    if (values.size() < i) {
      FailAt(terms[i]->position, "{} has a value, so {}, which comes before it, needs one too", terms[i]->column,
             table.partition_columns[values.size()].name);
    }
    values.push_back(PartitionValueOf(table, *terms[i]));
  }
  return values;
}

std::vector<Partition> PartitionsUnder(Tables& tables, const Table& table, std::span<const std::string> values) {
  std::vector<Partition> partitions = tables.Catalog().ListPartitions(table);
  std::erase_if(partitions, [&](const Partition& partition) {
    return !std::ranges::equal(
        values, connectors::files::CanonicalValues(table, std::span(partition.values).first(values.size())));
  });
  return partitions;
}

}  // namespace forager::engine
