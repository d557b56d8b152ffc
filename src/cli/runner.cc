#include "cli/runner.h"

#include <chrono>
#include <cstdio>

#include "base/cancel.h"
#include "base/site_files.h"
#include "base/text.h"
#include "cli/process.h"
#include "io/handle.h"

namespace forager::cli {
namespace {

using Clock = std::chrono::steady_clock;

constexpr size_t kLargestScript = size_t{256} << 20;

// Scripts come through pipes too, so their size is not known beforehand.
std::string ReadAll(std::FILE* file, const std::string& name) {
  std::string text;
  char buffer[1 << 16];
  while (file != nullptr && std::feof(file) == 0 && std::ferror(file) == 0) {
    text.append(buffer, std::fread(buffer, 1, sizeof(buffer), file));
    if (text.size() > kLargestScript) Fail("{} is over {} MB, the limit for a script", name, kLargestScript >> 20);
  }
  if (file == nullptr || std::ferror(file) != 0) FailWithErrno("cannot read " + name);
  return text;
}

hiveql::Script ReadScript(const std::string& path) {
  const io::Handle<std::FILE, std::fclose> file(std::fopen(path.c_str(), "rb"));
  return {path, ReadAll(file.get(), path)};
}

std::vector<hiveql::Script> ReadScripts(const Options& options) {
  std::vector<hiveql::Script> scripts;
  scripts.reserve(options.init_files.size() + 1);
  for (const std::string& path : options.init_files) scripts.push_back(ReadScript(path));
  if (options.file) {
    scripts.push_back(ReadScript(*options.file));
  } else {
    scripts.emplace_back("", options.statements ? *options.statements : ReadAll(stdin, "standard input"));
  }
  return scripts;
}

void UseDatabase(engine::Session& session, const std::string& name) {
  engine::Outcome outcome;
  WithContext("--database", [&] { session.Run({.body = hiveql::UseDatabase{ToLower(name)}}, outcome); });
}

std::string DescribeBadValues(const engine::Outcome::BadValues& bad) {
  if (bad.column.empty())
    return fmt::format("{}: {}; for example {}", bad.table, Counted(bad.count, "bad line"), bad.example);
  return fmt::format("{}.{}: {} read as NULL; for example {}", bad.table, bad.column, Counted(bad.count, "bad value"),
                     bad.example);
}

}  // namespace

Report Runner::Run() && {
  try {
    RunScripts();
  } catch (const std::exception&) {
    report_.error = DescribeFailure();
    console_.Tell("error", *report_.error);
  }
  return std::move(report_);
}

void Runner::RunScripts() {
  std::vector<hiveql::Script> scripts = ReadScripts(options_);
  const Settings settings = LoadSiteFiles(SiteFolders::FromEnvironment(), options_.settings);
  for (Settings foreseen = settings; const hiveql::Script& script : scripts) Check(script, foreseen);

  CancelOnSignals();
  engine::Session session(
      {.settings = settings, .warehouse = options_.warehouse, .threads = options_.threads, .memory = options_.memory},
      console_);
  if (options_.database) UseDatabase(session, *options_.database);
  for (hiveql::Script& script : scripts) {
    while (const std::optional<hiveql::Statement> statement = script.Next(session.CurrentSettings())) {
      RunStatement(session, script, *statement);
    }
  }
}

void Runner::Check(const hiveql::Script& script, Settings& settings) {
  try {
    for (const std::string& warning : script.Check(settings)) console_.Tell("warning", warning);
  } catch (const hiveql::ScriptError& error) {
    const std::string message = script.Explain(error);
    report_.statements.push_back({.file = script.Name(), .line = script.LineOf(error.position), .error = message});
    throw Error(message);
  }
}

void Runner::RunStatement(engine::Session& session, const hiveql::Script& script, const hiveql::Statement& statement) {
  Report::Statement& entry = report_.statements.emplace_back();
  entry.file = script.Name();
  entry.line = script.LineOf(statement.position);
  const Clock::time_point start = Clock::now();
  try {
    CheckCancelled();
    console_.BeginStatement(!std::holds_alternative<hiveql::Set>(statement.body) &&
                            session.CurrentSettings().GetBool("hive.cli.print.header", false));
    session.Run(statement, entry.outcome);
  } catch (const hiveql::ScriptError& error) {
    entry.error = script.Explain(error);
  } catch (const std::exception&) {
    entry.error = fmt::format("{}: {}", script.Where(statement.position), DescribeFailure());
  }
  entry.seconds = std::chrono::duration<double>(Clock::now() - start).count();
  entry.notes = console_.EndStatement();
  if (entry.error) throw Error(*entry.error);
  Summarize(entry);
}

void Runner::Summarize(const Report::Statement& entry) {
  const engine::Outcome& outcome = entry.outcome;
  for (const engine::Outcome::BadValues& bad : outcome.bad_values) console_.Tell("warning", DescribeBadValues(bad));
  if (!outcome.target || options_.silent) return;
  console_.Tell(*outcome.target, fmt::format("{} read, {} written, {} merged, {} skipped in {:.1f} s",
                                             Counted(outcome.read, "row"), WithCommas(outcome.written),
                                             WithCommas(outcome.merged), WithCommas(outcome.skipped), entry.seconds));
}

std::string Runner::DescribeFailure() {
  try {
    throw;
  } catch (const Error& error) {
    return error.what();
  } catch (const Cancelled& cancelled) {
    report_.interrupted = true;
    return cancelled.what();
  } catch (const std::bad_alloc&) {
    return "the machine ran out of memory; lower --memory or --threads";
  } catch (const std::exception& bug) {
    return fmt::format("this is a bug in forager; please report it: {}", bug.what());
  }
}

}  // namespace forager::cli
