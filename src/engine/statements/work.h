#pragma once

#include <deque>
#include <functional>

#include "engine/analysis/analyzer.h"
#include "engine/execution/execution.h"

namespace forager::engine {

// All the queries of one statement. First come the stages, one by one, which leave files for later queries to read.
// Then all targets get their rows before any is changed, so each query sees the tables as they were.
class Work {
 public:
  struct Flow {
    std::string headline;  // for EXPLAIN
    Relation rows;
    // Gives the sink, which may hold `memory` bytes.
    std::function<std::unique_ptr<connectors::Sink>(const Execution& execution, uint64_t memory)> open;
    bool holds_rows = false;                                 // the sink keeps that memory until it commits
    std::function<void(const connectors::Manifest&)> check;  // if set, sees each before any target is committed
  };

  // `stores` tells a statement that writes rows from one that shows them.
  Work(const Environment& environment, bool stores)
      : environment_(environment), ledger_(environment.context.settings, stores) {}

  BadValueLog& BadValues() { return ledger_.bad_values; }
  Analyzer NewAnalyzer();

  // A new, empty folder for a stage's files, which lasts for the statement.
  std::string NewFolder();

  void AddStage(Flow flow) { stages_.push_back(std::move(flow)); }
  bool HasStages() const { return !stages_.empty(); }
  void AddTarget(Flow flow) { targets_.push_back(std::move(flow)); }

  // With `explain` it prints the plans instead, and in a dry run it only makes them.
  void Run(bool explain);

 private:
  void Plan(bool explain);
  void RunStage(Flow& stage);

  const Environment& environment_;
  Ledger ledger_;
  std::chrono::system_clock::time_point now_ = std::chrono::system_clock::now();
  std::vector<Flow> stages_;
  std::vector<Flow> targets_;
  size_t folders_ = 0;
};

}  // namespace forager::engine
