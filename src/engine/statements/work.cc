#include "engine/statements/work.h"

#include <algorithm>

#include "engine/statements/printing.h"
#include "engine/statements/transform.h"
#include "io/file_system.h"

namespace forager::engine {

Analyzer Work::NewAnalyzer() {
  return Analyzer({
      .circumstances = {environment_.context.settings, environment_.tables.CurrentDatabase(), now_},
      .macros = environment_.macros,
      .open_table = [this](const hiveql::TableName& name) { return environment_.tables.OpenToRead(name); },
      .reporter = [this](const std::string& column) { return BadValues().Listener("", column); },
      .transform =
          [this](Relation rows, const hiveql::Transform& transform) {
            return AddTransform(environment_, *this, std::move(rows), transform);
          },
  });
}

std::string Work::NewFolder() {
  const std::string folder = fmt::format("{}/stage-{}", environment_.context.spill.Path(), ++folders_);
  const std::string location = io::ResolveLocal(folder);
  io::FileSystemFor(location, environment_.context.settings)->MakeFolders(location);
  return location;
}

void Work::Plan(bool explain) {
  std::vector<std::string> lines;
  for (std::vector<Flow>* flows : {&stages_, &targets_}) {
    for (Flow& flow : *flows) {
      Execution execution(environment_, ledger_);
      execution.Prepare(std::move(flow.rows));
      // In a dry run, opening a sink only checks the target and notes what would be written.
      if (!explain && ledger_.stores && flows == &targets_) flow.open(execution, execution.SinkMemory());
      lines.push_back(flow.headline);
      for (const std::string& line : execution.Explain()) lines.push_back("  " + line);
    }
  }
  if (explain) PrintTexts(environment_.console, {"explain"}, lines);
}

void Work::RunStage(Flow& stage) {
  Execution execution(environment_, ledger_);
  execution.Prepare(std::move(stage.rows));
  const std::unique_ptr<connectors::Sink> sink = stage.open(execution, execution.SinkMemory());
  execution.Read(*sink);
  execution.Finish(*sink);
  Outcome of_stage;
  execution.Commit(*sink, of_stage);
}

void Work::Run(bool explain) {
  if (explain || environment_.dry_run) return Plan(explain);
  for (Flow& stage : stages_) RunStage(stage);
  std::deque<Execution> executions;
  for (Flow& target : targets_) executions.emplace_back(environment_, ledger_).Prepare(std::move(target.rows));

  const auto holders = static_cast<size_t>(std::ranges::count(targets_, true, &Flow::holds_rows));
  std::vector<std::unique_ptr<connectors::Sink>> sinks;
  for (size_t i = 0; i < targets_.size(); ++i) {
    const size_t sharers = holders + (targets_[i].holds_rows ? 0 : 1);
    executions[i].Read(*sinks.emplace_back(targets_[i].open(executions[i], executions[i].SinkMemory() / sharers)));
  }
  BadValues().Finish(environment_.outcome);
  for (size_t i = 0; i < sinks.size(); ++i) executions[i].Finish(*sinks[i]);
  for (size_t i = 0; i < sinks.size(); ++i) {
    if (targets_[i].check) std::ranges::for_each(executions[i].Made(), targets_[i].check);
  }
  for (size_t i = 0; i < sinks.size(); ++i) executions[i].Commit(*sinks[i], environment_.outcome);
}

}  // namespace forager::engine
