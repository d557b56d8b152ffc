#include "engine/execution/execution.h"

#include <absl/cleanup/cleanup.h>

#include <algorithm>
#include <array>

#include "base/error.h"
#include "base/parallel.h"
#include "base/text.h"
#include "engine/execution/partition_pruning.h"
#include "engine/execution/ticker.h"
#include "engine/execution/writer_pool.h"
#include "engine/functions/kernels.h"
#include "engine/plan/pushdown.h"
#include "formats/encodings/printed.h"
#include "types/vectors.h"

namespace forager::engine {
namespace {

// A task reads enough to repay its query and to fill a file, yet there are enough for the threads to end together.
constexpr uint64_t kLeastTaskWeight = uint64_t{8} << 20;
constexpr uint64_t kMostTaskWeight = uint64_t{256} << 20;
constexpr uint64_t kTasksPerThread = 8;

// Serves only to choose the smaller side of a join.
constexpr uint64_t kWeightPerRow = 64;

duck::Source SourceFor(TableScan::Share& share, size_t threads) {
  const std::optional<Scalar>& filter = share.scan.Filter();
  return {
      .open =
          [&share] {
            return [cursor = std::make_shared<TableScan::Cursor>(share)](DataChunk& out) { cursor->Next(out); };
          },
      .threads = std::clamp<size_t>(share.end - share.next, 1, threads),
      .estimated_rows = share.scan.TotalWeight() / kWeightPerRow + 1,
      .filter = filter ? &*filter : nullptr,
  };
}

std::string PrintRow(const Relation& relation, DataChunk& rows, size_t row) {
  std::string values;
  for (size_t i = 0; i < relation.columns.size(); ++i) {
    if (i > 0) values += ", ";
    formats::AppendPrinted(values, rows.data[i], row, relation.columns[i].type);
  }
  return values;
}

// As in Hive, at least as much as was asked for.
void KeepFirstSplits(const hiveql::Sample& sample, connectors::ScanPlan& plan) {
  double all = 0;
  for (const auto& split : plan.splits) all += static_cast<double>(split->Weight());
  double wanted = sample.kind == hiveql::Sample::Kind::kPercent ? all * sample.amount / 100 : sample.amount;
  if (wanted >= all) return;
  size_t kept = 0;
  while (kept < plan.splits.size() && wanted > 0) wanted -= static_cast<double>(plan.splits[kept++]->Weight());
  plan.splits.resize(kept);
  plan.verify = nullptr;
}

uint64_t CountValuesRows(const Step& step) {
  uint64_t count = step.kind == Step::Kind::kValues ? step.rows.size() : 0;
  for (const Step& input : step.inputs) count += CountValuesRows(input);
  return count;
}

template <typename Items, typename Count>
auto Total(const Items& items, Count count) {
  std::decay_t<std::invoke_result_t<Count, typename Items::const_reference>> total = 0;
  for (const auto& item : items) total += std::invoke(count, item);
  return total;
}

}  // namespace

Execution::Execution(const Environment& environment, Ledger& ledger)
    : environment_(environment),
      stores_(ledger.stores),
      origins_(ledger.origins),
      bad_values_(ledger.bad_values),
      read_rate_(ledger.read_rate) {}

void Execution::Prepare(Relation relation) {
  relation_ = std::move(relation);
  const auto expands = [](const Step& step) { return step.kind == Step::Kind::kExpand; };
  if (bad_values_.SkipsRows() && (!relation_.origin || AnyStep(relation_.step, expands)))
    Fail("forager.bad.values=skip cannot serve a join, an aggregate or a table function; set it to null");
  PushDown(relation_);
  for (const NamedColumn& column : relation_.columns) columns_.push_back(column.Ref());
  if (relation_.origin) columns_.push_back(relation_.Origin());
  PlanScans(relation_.step);
  if (const Step* scan = StreamedScan(relation_.step); scan != nullptr && !scan->serial) DealTasks(scans_[0]);
}

void Execution::PlanScans(Step& step) {
  for (Step& input : step.inputs) PlanScans(input);
  if (step.kind == Step::Kind::kValues && !IsStream(relation_.step)) step.first_origin = origins_.AddValues();
  if (step.kind != Step::Kind::kScan) return;
  const Table& table = *step.table;
  connectors::ScanRequest request = {.columns = step.table_columns};
  std::vector<std::string> explanation;
  const std::vector<Scalar> conditions = step.conditions;
  size_t all = 0;
  if (!table.partition_columns.empty()) {
    std::vector<Partition> partitions = environment_.tables.Catalog().NamePartitions(table);
    all = partitions.size();
    request.partitions =
        environment_.tables.Catalog().CompletePartitions(table, PrunePartitions(step, std::move(partitions)));
    explanation.push_back(fmt::format("partitions: {} of {}", WithCommas(request.partitions.size()), WithCommas(all)));
  }
  if (environment_.context.settings.GetBool("hive.optimize.ppd.storage", true)) {
    request.predicate = ToPredicate(step);
    request.limit = step.limit;
  }
  connectors::ScanPlan plan = environment_.tables.ConnectorFor(table).PlanScan(table, request);
  // A commit that came meanwhile would show in the old partitions, but without its new ones.
  if (!table.partition_columns.empty() && environment_.tables.Catalog().NamePartitions(table).size() != all) {
    step.conditions = conditions;
    return PlanScans(step);
  }
  if (step.sample) KeepFirstSplits(*step.sample, plan);
  plan.explanation.insert(plan.explanation.begin(), explanation.begin(), explanation.end());
  plan.explanation.push_back("read in " + Counted(plan.splits.size(), "split"));
  scans_.emplace_back(step, std::move(plan), origins_, bad_values_, read_rate_);
}

void Execution::DealTasks(const TableScan& scan) {
  // Printed rows wait for those of earlier tasks, so such tasks are short.
  const uint64_t even_share = stores_ ? scan.TotalWeight() / (environment_.context.threads * kTasksPerThread) : 0;
  const uint64_t target = std::clamp(even_share, kLeastTaskWeight, kMostTaskWeight);
  uint64_t weight = 0;
  for (size_t split = 0; split + 1 < scan.SplitCount(); ++split) {
    weight += scan.Weight(split);
    if (weight + scan.Weight(split + 1) / 2 < target) continue;
    task_ends_.push_back(split + 1);
    weight = 0;
  }
  task_ends_.push_back(scan.SplitCount());
}

TableScan& Execution::ScanOf(const Step& step) {
  return *std::ranges::find_if(scans_, [&](const TableScan& scan) { return &scan.Definition() == &step; });
}

std::vector<std::string> Execution::Explain() {
  return engine::Explain(relation_.step, [this](const Step& scan) { return ScanOf(scan).Explanation(); });
}

// A quarter of the budget is left for the readers' buffers and the program itself.
uint64_t Execution::SinkMemory() const { return environment_.memory / (RunsAsTasks() ? 4 : 8) * 3; }

size_t Execution::Threads(std::string_view cap) const {
  const int64_t most = environment_.context.settings.GetInt(cap, 0);
  return most > 0 ? std::min<size_t>(most, environment_.context.threads) : environment_.context.threads;
}

void Execution::Write(connectors::Writer& writer, DataChunk& rows) {
  const int64_t* origins = relation_.origin ? Elements<int64_t>(rows.data.back()) : nullptr;
  const auto print = [&](size_t row) { return PrintRow(relation_, rows, row); };
  if (bad_values_.SkipsRows()) return WriteOrSkip(writer, rows, bad_values_.SkipDirty({origins, rows.size()}, print));
  try {
    Deliver(writer, rows);
  } catch (const RefusedRow& refused) {
    Fail("{}: {}",
         origins != nullptr ? origins_.Describe(origins[refused.row]) : "the row " + Quote(print(refused.row), 200),
         refused.problem);
  }
}

// What follows a refused row goes in small pieces, so that many refusals do not each cost a whole batch.
void Execution::WriteOrSkip(connectors::Writer& writer, DataChunk& rows, std::span<const size_t> chosen) {
  constexpr size_t kPieceRows = 32;
  if (chosen.empty()) return;
  DataChunk part;
  for (size_t i = 0; i < rows.ColumnCount() && chosen.size() < rows.size(); ++i) {
    Gather(rows.data[i], chosen, part.data.emplace_back(rows.data[i].GetType(), chosen.size()));
    part.SetCardinality(chosen.size());
  }
  try {
    Deliver(writer, part.size() > 0 ? part : rows);
  } catch (const RefusedRow& refused) {
    rows_delivered_ -= chosen.size();
    WriteOrSkip(writer, rows, chosen.first(refused.row));
    const size_t row = chosen[refused.row];
    bad_values_.SkipRefused(Elements<int64_t>(rows.data.back())[row], refused.problem, PrintRow(relation_, rows, row));
    for (size_t next = refused.row + 1; next < chosen.size(); next += kPieceRows) {
      WriteOrSkip(writer, rows, chosen.subspan(next, std::min(kPieceRows, chosen.size() - next)));
    }
  }
}

void Execution::Deliver(connectors::Writer& writer, DataChunk& rows) {
  const uint64_t first = rows_delivered_.fetch_add(rows.size());
  const int64_t* origins = relation_.origin ? Elements<int64_t>(rows.data.back()) : nullptr;
  const bool sorted = Sorted();
  std::array<uint64_t, kBatchRows> all_ranks;
  const std::span ranks(all_ranks.data(), sorted || origins != nullptr ? rows.size() : 0);
  for (size_t row = 0; row < ranks.size(); ++row)
    ranks[row] = sorted ? first + row : static_cast<uint64_t>(origins[row]) - kFirstValuesOrigin;

  DataChunk values;
  for (size_t i = 0; i < relation_.columns.size(); ++i) values.data.emplace_back(rows.data[i]);
  values.SetCardinality(rows.size());
  writer.Write(values, ranks);
}

Execution::Manifests Execution::RunTasks(connectors::Sink& sink) {
  duck::Database database({.memory = environment_.memory / 4});
  Manifests manifests(task_ends_.size());
  // Tasks after a failed one stop. Those before it go on, so that the error reported is the first in source order.
  std::atomic<size_t> first_failed = SIZE_MAX;
  ParallelFor(task_ends_.size(), Threads("forager.read.threads"), [&](size_t task) {
    const auto check = [&] {
      if (first_failed < task) throw Cancelled();
    };
    try {
      const std::unique_ptr<connectors::Writer> writer = sink.OpenWriter(task);
      TableScan::Share share = {scans_[0], task == 0 ? 0 : task_ends_[task - 1], task_ends_[task], check};
      database.Run({relation_.step, columns_, [&](const Step&) { return SourceFor(share, 1); },
                    [&](DataChunk& rows) { Write(*writer, rows); }, /*ordered=*/true});
      manifests[task] = writer->Finish();
    } catch (...) {
      for (size_t failed = first_failed; task < failed && !first_failed.compare_exchange_weak(failed, task);) {
      }
      throw;
    }
  });
  return manifests;
}

Execution::Manifests Execution::RunAsOneQuery(connectors::Sink& sink) {
  const size_t threads = environment_.context.threads;
  duck::Database::Options options = {.memory = environment_.memory / 4 * 3 - (stores_ ? SinkMemory() : 0)};
  const bool streams = IsStream(relation_.step);
  if (!streams) {
    options.threads = threads;
    options.spill_folder = environment_.context.spill.Path();
  }
  std::deque<TableScan::Share> shares;
  const auto source = [&](const Step& step) {
    TableScan& scan = ScanOf(step);
    return SourceFor(shares.emplace_back(scan, 0, scan.SplitCount(), [] {}),
                     step.serial ? 1 : Threads("forager.read.threads"));
  };
  WriterPool writers(sink);
  const auto consume = [&](DataChunk& rows) { writers.Use([&](connectors::Writer& writer) { Write(writer, rows); }); };
  duck::Database(options).Run({relation_.step, columns_, source, consume, /*ordered=*/streams || Sorted()});
  return writers.Finish();
}

void Execution::Read(connectors::Sink& sink) {
  {
    const Ticker ticker([this] {
      const double all = static_cast<double>(std::max<uint64_t>(Total(scans_, &TableScan::TotalWeight), 1));
      environment_.console.Progress("reading", Total(scans_, &TableScan::WeightRead) / all,
                                    Total(scans_, &TableScan::RowsRead));
    });
    const absl::Cleanup count = [this] {
      environment_.outcome.read += Total(scans_, &TableScan::RowsRead) + CountValuesRows(relation_.step);
      environment_.outcome.skipped += Total(scans_, &TableScan::RowsSkipped);
      environment_.outcome.dirty = bad_values_.DirtyRows();
    };
    manifests_ = RunsAsTasks() ? RunTasks(sink) : RunAsOneQuery(sink);
  }
  for (const TableScan& scan : scans_) {
    scan.Verify();
    if (const std::optional<std::string> remark = scan.Remark()) environment_.context.note(*remark);
  }
}

void Execution::Finish(connectors::Sink& sink) {
  const std::vector<connectors::Task> tasks = sink.PlanFinish();
  if (tasks.empty()) return;
  const size_t first = manifests_.size();
  manifests_.resize(first + tasks.size());
  std::atomic<size_t> done = 0;
  const Ticker ticker([&] {
    environment_.console.Progress("writing", static_cast<double>(done) / static_cast<double>(tasks.size()),
                                  environment_.outcome.read);
  });
  ParallelFor(tasks.size(), Threads("forager.write.threads"), [&](size_t task) {
    manifests_[first + task] = tasks[task]();
    ++done;
  });
}

void Execution::Commit(connectors::Sink& sink, Outcome& outcome) {
  const uint64_t written = Total(manifests_, &connectors::Manifest::written);
  const uint64_t merged = Total(manifests_, &connectors::Manifest::merged);
  if (written + merged != rows_delivered_) {
    throw std::logic_error(
        fmt::format("{} rows went to the sink, which accounts for {}", rows_delivered_.load(), written + merged));
  }
  sink.Commit(manifests_);
  outcome.written += written;
  outcome.merged += merged;
  outcome.nulls += Total(manifests_, &connectors::Manifest::nulls);
  for (const connectors::Manifest& manifest : manifests_) {
    outcome.files += manifest.files.size();
    outcome.bytes += Total(manifest.files, &connectors::Manifest::File::bytes);
  }
}

}  // namespace forager::engine
