#include "engine/statements/queries.h"

#include <algorithm>

#include "base/text.h"
#include "connectors/files/partitions.h"
#include "engine/analysis/analyzer.h"
#include "engine/execution/execution.h"
#include "engine/functions/coercion.h"
#include "engine/functions/time/intervals.h"
#include "engine/statements/definitions.h"
#include "engine/statements/partition_specs.h"
#include "engine/statements/printing.h"
#include "io/file_system.h"

namespace forager::engine {
namespace {

using hiveql::FailAt;

Analyzer MakeAnalyzer(const Environment& environment, BadValueLog& bad_values) {
  return {[&environment](const hiveql::TableName& name) { return environment.tables.Open(name); },
          [&bad_values](const std::string& column) { return bad_values.Listener("", column); },
          {environment.context.settings, environment.tables.CurrentDatabase()}};
}

void PrintPlan(const Environment& environment, const std::string& headline, Execution& execution) {
  std::vector<std::string> lines = {headline};
  for (const std::string& line : execution.Explain()) lines.push_back("  " + line);
  PrintTexts(environment.console, {"explain"}, lines);
}

// Storage that orders rows by key itself needs no ORDER BY of just that key.
void DropSortByKey(Relation& relation, size_t key_column) {
  ColumnId key = relation.columns[key_column].id;
  Step* step = &relation.step;
  for (; step->kind == Step::Kind::kCompute; step = step->inputs.data()) {
    for (const Output& output : step->outputs) {
      if (output.value.kind == Scalar::Kind::kWindow) return;
      if (output.id == key && output.value.reports && !output.value.IsLiteral()) key = output.value.arguments[0].column;
    }
  }
  const bool one_key = step->order.size() == (relation.origin ? 2 : 1);
  if (!one_key || step->limit || step->order[0].value.kind != Scalar::Kind::kColumn ||
      step->order[0].value.column != key)
    return;
  Step input = std::move(step->inputs[0]);
  *step = std::move(input);
}

// `relation` has the columns of Table::AllColumns().
void Store(const Environment& environment, Execution& execution, Relation relation, const Table& table,
           connectors::WriteRequest request, bool explain) {
  connectors::Connector& connector = environment.tables.ConnectorFor(table);
  if (const std::optional<size_t> key = connector.KeyColumn(table)) DropSortByKey(relation, *key);
  if (execution.BadValues().SkipsRows() && request.static_partition.size() < table.partition_columns.size()) {
    Fail("forager.bad.values=skip cannot serve dynamic partitions; set it to null, or name the partition");
  }
  execution.Prepare(std::move(relation));
  const std::string target = table.name.empty() ? table.storage.location : table.DisplayName();
  if (explain) {
    const std::string_view verb = request.creates_table ? "create" : request.overwrite ? "overwrite" : "insert into";
    return PrintPlan(environment, fmt::format("{} {}{}", verb, target, request.bulk_load ? " by bulk load" : ""),
                     execution);
  }
  if (environment.dry_run) return;
  environment.outcome.target = target;
  request.sorted = execution.Sorted();
  request.memory = execution.SinkMemory();
  request.add_partitions = environment.tables.PartitionAdder(table);
  execution.Run(*connector.OpenSink(table, request));
}

// For each column that the query gives, its place in the table: the listed columns or all, then the dynamic partitions.
std::vector<size_t> InsertedColumns(const hiveql::Insert& insert, const Table& table, size_t static_partitions) {
  const std::vector<Column> columns = table.AllColumns();
  const size_t first_dynamic = table.columns.size() + static_partitions;
  std::vector<size_t> places;
  for (const hiveql::Expression& name : insert.columns) {
    const std::optional<size_t> place = FindColumn(columns, name.text);
    if (!place)
      FailAt(name.position, "{} has no column {}{}", table.DisplayName(), name.text,
             DidYouMean(name.text, ColumnNames(columns)));
    if (std::ranges::count(places, *place) > 0 || (*place >= table.columns.size() && *place < first_dynamic)) {
      FailAt(name.position, "the column {} is given twice", name.text);
    }
    places.push_back(*place);
  }
  for (size_t place = 0; place < columns.size(); ++place) {
    const bool implied = place < table.columns.size()
                             ? insert.columns.empty()
                             : place >= first_dynamic && std::ranges::count(places, place) == 0;
    if (implied) places.push_back(place);
  }
  return places;
}

Relation AnalyzeInsert(const Environment& environment, BadValueLog& bad_values, const hiveql::Insert& insert,
                       const Table& table, std::span<const std::string> static_partition) {
  const std::vector<Column> columns = table.AllColumns();
  const std::vector<size_t> places = InsertedColumns(insert, table, static_partition.size());
  Analyzer analyzer = MakeAnalyzer(environment, bad_values);
  const auto check_count = [&](size_t count) {
    if (count == places.size()) return;
    std::vector<std::string> names;
    names.reserve(places.size());
    for (const size_t place : places) names.push_back(columns[place].name);
    FailAt(insert.table.position, "the query gives {}, but {} takes {}: {}", Counted(count, "column"),
           table.DisplayName(), places.size(), Join(names, ", "));
  };
  Relation relation = analyzer.AnalyzeFitted(insert.query, check_count, [&](Scalar value, size_t index, Scalar origin) {
    return bad_values.Fit(std::move(value), table, columns[places[index]], std::move(origin));
  });

  std::vector<Scalar> values;
  values.reserve(columns.size());
  for (const Column& column : columns) values.push_back(Literal(column.type, std::nullopt));
  for (size_t i = 0; i < places.size(); ++i) values[places[i]] = relation.columns[i].Ref();
  for (size_t i = 0; i < static_partition.size(); ++i) {
    Scalar& value = values[table.columns.size() + i];
    value.value = connectors::files::ParsePartitionValue(static_partition[i], value.type);
  }
  analyzer.Project(relation, std::move(values));
  return relation;
}

}  // namespace

void Run(const Environment& environment, const hiveql::Query& query, bool explain) {
  Execution execution(environment, /*stores=*/false);
  Relation relation = MakeAnalyzer(environment, execution.BadValues()).Analyze(query);
  std::vector<Column> columns = relation.Schema();
  execution.Prepare(std::move(relation));
  if (explain) {
    std::vector<std::string> typed;
    typed.reserve(columns.size());
    for (const Column& column : columns) typed.push_back(column.name + ": " + column.type.Name());
    return PrintPlan(environment, "select " + Join(typed, ", "), execution);
  }
  if (environment.dry_run) return;
  const uint64_t memory = execution.SinkMemory() / environment.context.threads;
  execution.Run(*MakePrintSink(environment.console, std::move(columns), execution.RunsAsTasks(), memory));
}

void Run(const Environment& environment, const hiveql::Insert& insert, bool explain) {
  const Table table = environment.tables.Open(insert.table);
  connectors::WriteRequest request = {.overwrite = insert.overwrite,
                                      .bulk_load = insert.bulk_load,
                                      .static_partition = StaticPartition(table, insert.partition)};
  if (!table.partition_columns.empty())
    request.partitions = PartitionsUnder(environment.tables, table, request.static_partition);
  if (insert.if_not_exists && request.static_partition.size() == table.partition_columns.size() &&
      !request.partitions.empty()) {
    return environment.context.note("the partition exists, so IF NOT EXISTS leaves it as it is");
  }
  Execution execution(environment, /*stores=*/true);
  Relation relation = AnalyzeInsert(environment, execution.BadValues(), insert, table, request.static_partition);
  Store(environment, execution, std::move(relation), table, std::move(request), explain);
}

void Run(const Environment& environment, const hiveql::InsertDirectory& insert, bool explain) {
  Execution execution(environment, /*stores=*/true);
  Analyzer analyzer = MakeAnalyzer(environment, execution.BadValues());
  Relation relation = analyzer.Analyze(insert.query);
  Table folder = {.database = std::string(catalog::kDefaultDatabase), .external = true, .storage = insert.storage};
  std::vector<Scalar> values;
  for (const NamedColumn& column : relation.columns) {
    RefuseStoredInterval(column.type, column.name);
    values.push_back(column.type.kind == TypeKind::kVoid ? Cast(column.Ref(), {TypeKind::kString}) : column.Ref());
    folder.columns.push_back({fmt::format("_col{}", folder.columns.size()), values.back().type});
  }
  analyzer.Project(relation, std::move(values));
  const std::string& path = insert.storage.location;
  folder.storage.location = insert.local ? io::ResolveLocal(path) : io::Resolve(path, environment.context.settings);
  environment.tables.ConnectorFor(folder).Prepare(folder);
  Store(environment, execution, std::move(relation), folder, {.overwrite = true}, explain);
}

void Run(const Environment& environment, const hiveql::MultiInsert& inserts, bool explain) {
  for (const auto& insert : inserts.inserts)
    std::visit([&](const auto& one) { Run(environment, one, explain); }, insert);
}

std::vector<Column> ResultColumns(const Environment& environment, const hiveql::Query& query) {
  Execution execution(environment, /*stores=*/false);
  return MakeAnalyzer(environment, execution.BadValues()).Analyze(query).Schema();
}

void CreateAsSelect(const Environment& environment, Table table, const hiveql::Query& query, bool explain) {
  Execution execution(environment, /*stores=*/true);
  Relation relation = MakeAnalyzer(environment, execution.BadValues()).Analyze(query);
  table.columns = relation.Schema();
  PrepareDefinition(environment, table);
  Store(environment, execution, std::move(relation), table, {.creates_table = true}, explain);
  if (!explain) Register(environment, table);
}

}  // namespace forager::engine
