#include "engine/analysis/sampling.h"

#include <algorithm>

#include "engine/analysis/ordering.h"

namespace forager::engine {
namespace {

Scalar Integer(Int128 value) { return Literal({TypeKind::kInt}, value); }

void KeepBucket(Analyzer& analyzer, const hiveql::Sample& sample, Relation& relation) {
  const Table* table = relation.step.table.get();
  std::vector<hiveql::Expression> keys = sample.keys;
  if (keys.empty()) {
    if (table == nullptr || !table->buckets)
      Fail("this table has no buckets; say ON which columns to sample, or ON rand()");
    for (const std::string& name : table->buckets->columns)
      keys.push_back({.kind = hiveql::Expression::Kind::kName, .position = sample.position, .text = name});
  }
  const bool old_hash = table != nullptr && table->properties.GetInt("bucketing_version", 2) == 1;
  Call hash = {old_hash ? "hash" : "murmur_hash"};
  for (const hiveql::Expression& key : keys)
    hash.arguments.push_back(analyzer.ScopeOf(relation).AnalyzeRowWise(key, "TABLESAMPLE"));
  Scalar bucket = Bind(
      {"%", Arguments(Bind({"&", Arguments(Bind(std::move(hash)), Integer(INT32_MAX))}), Integer(sample.buckets))});
  Filter(relation, Bind({"=", Arguments(std::move(bucket), Integer(static_cast<int64_t>(sample.amount) - 1))}),
         sample.position);
}

}  // namespace

void ApplyTableSample(Analyzer& analyzer, const hiveql::Sample& sample, Relation& relation) {
  At(sample.position, [&] {
    if (sample.kind == hiveql::Sample::Kind::kBucket) return KeepBucket(analyzer, sample, relation);
    if (sample.kind == hiveql::Sample::Kind::kRows)
      return OrderAndLimit({.limit = static_cast<uint64_t>(sample.amount)}, {}, relation);
    if (relation.step.kind != Step::Kind::kScan) Fail("only a table has bytes to sample; use BUCKET or ROWS");
    relation.step.sample = sample;
  });
}

void KeepEvery(Analyzer& analyzer, const Scalar& every, Relation& relation) {
  auto order = std::make_shared<WindowSpec>();
  if (Step* scan = StreamedScan(relation.step)) {
    scan->serial = true;
  } else if (relation.origin) {
    order->order_by = Sortable(relation.sequence);
  } else {
    for (const NamedColumn& column : relation.columns) order->order_by.push_back({column.Ref()});
  }
  Step numbering = {.kind = Step::Kind::kCompute};
  Scalar number = analyzer.AddOutput(
      numbering, {.kind = Scalar::Kind::kWindow, .type = {TypeKind::kBigInt}, .name = "row_number", .window = order});
  Stack(relation.step, std::move(numbering));
  Filter(relation, Bind({"=", Arguments(Bind({"%", Arguments(std::move(number), every)}), Integer(0))}), 0);
}

}  // namespace forager::engine
