#pragma once

#include <string>
#include <vector>

#include "cli/console.h"
#include "cli/options.h"
#include "cli/report.h"
#include "hiveql/script.h"

namespace forager::cli {

// Runs the scripts or the job that the options name, up to the first failure, and keeps the account.
class Runner {
 public:
  explicit Runner(const Options& options) : options_(options), console_(options.silent) {}

  // A failure is not thrown: it is told to the user, and is in the report.
  Report Run() &&;

 private:
  void RunScripts();
  void RunJob(const JobOptions& options);
  engine::Session StartSession(const Settings& settings);
  void Check(engine::Session& session, const hiveql::Script& script);
  void RunStatement(engine::Session& session, const hiveql::Script& script, const hiveql::Statement& statement);
  // `null_mode` is that of a job's HBase writer.
  void Summarize(const Report::Statement& entry, std::string_view null_mode = "");
  // Words the exception that is being handled.
  std::string DescribeFailure();

  const Options& options_;
  StandardConsole console_;
  Report report_;
};

}  // namespace forager::cli
