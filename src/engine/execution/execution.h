#pragma once

#include <deque>
#include <string>
#include <vector>

#include "engine/duck/database.h"
#include "engine/environment.h"
#include "engine/execution/table_scan.h"

namespace forager::engine {

// What the executions of one statement share.
struct Ledger {
  // `stores` tells a statement that writes rows from one that shows them.
  Ledger(const Settings& settings, bool stores)
      : stores(stores), bad_values(settings, origins, stores), read_rate(settings, "forager.read") {}

  bool stores;
  Origins origins;
  BadValueLog bad_values;
  RateCap read_rate;
};

// Moves one query's rows from its scans to a sink, and accounts for each.
//
// A plan that only scans, filters and projects is cut into tasks: runs of splits, each with its own query, writer and
// manifest. Any other plan is one query on all threads.
class Execution {
 public:
  Execution(const Environment& environment, Ledger& ledger);

  // Pushes down what it can, and plans the scans.
  void Prepare(Relation relation);

  std::vector<std::string> Explain();

  // Whether the writers' rows follow each other in the order of their tasks.
  bool RunsAsTasks() const { return !task_ends_.empty(); }
  bool Sorted() const { return IsSorted(relation_.step); }
  uint64_t SinkMemory() const;

  // The steps of a run, in their order. Only the last two change the sink's target.
  void Read(connectors::Sink& sink);
  void Finish(connectors::Sink& sink);
  void Commit(connectors::Sink& sink, Outcome& outcome);

  std::span<const connectors::Manifest> Made() const { return manifests_; }

 private:
  using Manifests = std::vector<connectors::Manifest>;

  void PlanScans(Step& step);
  void DealTasks(const TableScan& scan);
  TableScan& ScanOf(const Step& step);
  void Write(connectors::Writer& writer, duckdb::DataChunk& rows);
  void WriteOrSkip(connectors::Writer& writer, duckdb::DataChunk& rows, std::span<const size_t> chosen);
  void Deliver(connectors::Writer& writer, duckdb::DataChunk& rows);
  size_t Threads(std::string_view cap) const;
  Manifests RunTasks(connectors::Sink& sink);
  Manifests RunAsOneQuery(connectors::Sink& sink);

  const Environment& environment_;
  bool stores_;
  Origins& origins_;
  BadValueLog& bad_values_;
  RateCap& read_rate_;
  Relation relation_;
  std::vector<Scalar> columns_;  // the result's, then the origin if there is one
  std::deque<TableScan> scans_;
  std::vector<size_t> task_ends_;  // the split after each task's last
  std::atomic<uint64_t> rows_delivered_ = 0;
  Manifests manifests_;
};

}  // namespace forager::engine
