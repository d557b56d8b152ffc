#include "cli/runner.h"

#include <chrono>
#include <cstdio>

#include "base/cancel.h"
#include "base/site_files.h"
#include "base/text.h"
#include "cli/process.h"
#include "io/handle.h"
#include "jobs/job.h"

namespace forager::cli {
namespace {

using Clock = std::chrono::steady_clock;

constexpr size_t kLargestScript = size_t{256} << 20;

// Scripts come through pipes too, so their size is not known beforehand.
std::string ReadAll(std::FILE* file, const std::string& name, size_t most = kLargestScript) {
  std::string text;
  char buffer[1 << 16];
  while (file != nullptr && std::feof(file) == 0 && std::ferror(file) == 0) {
    text.append(buffer, std::fread(buffer, 1, sizeof(buffer), file));
    if (text.size() > most) Fail("{} is over the limit of {} MB", name, most >> 20);
  }
  if (file == nullptr || std::ferror(file) != 0) FailWithErrno("cannot read " + name);
  return text;
}

std::string ReadFile(const std::string& path, size_t most = kLargestScript) {
  const io::Handle<std::FILE, std::fclose> file(std::fopen(path.c_str(), "rb"));
  return ReadAll(file.get(), path, most);
}

hiveql::Script ReadScript(const std::string& path) { return {path, ReadFile(path)}; }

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

std::string DescribeBadValues(const engine::Outcome::BadValues& bad, bool rows_skipped) {
  const std::string place = bad.table + (bad.table.empty() || bad.column.empty() ? "" : ".") + bad.column;
  const std::string count = rows_skipped         ? Counted(bad.count, "dirty row") + " left out"
                            : bad.column.empty() ? Counted(bad.count, "bad line")
                                                 : Counted(bad.count, "bad value") + " read as NULL";
  return fmt::format("{}{}{}; for example {}", place, place.empty() ? "" : ": ", count, bad.example);
}

bool MovesRows(const hiveql::Statement& statement) {
  return std::holds_alternative<hiveql::Insert>(statement.body) ||
         std::holds_alternative<hiveql::Query>(statement.body);
}

}  // namespace

Report Runner::Run() && {
  try {
    options_.job ? RunJob(*options_.job) : RunScripts();
  } catch (const std::exception&) {
    report_.error = DescribeFailure();
    console_.Tell("error", *report_.error);
  }
  return std::move(report_);
}

void Runner::RunScripts() {
  std::vector<hiveql::Script> scripts = ReadScripts(options_);
  const Settings settings = LoadSiteFiles(SiteFolders::FromEnvironment(), options_.settings);
  engine::Session session = StartSession(settings);
  if (options_.database) UseDatabase(session, *options_.database);
  for (const hiveql::Script& script : scripts) Check(session, script);
  session.CurrentSettings() = settings;

  for (hiveql::Script& script : scripts) {
    while (const std::optional<hiveql::Statement> statement = script.Next(session.CurrentSettings())) {
      RunStatement(session, script, *statement);
      if (!options_.dry_run) Summarize(report_.statements.back());
    }
  }
  if (options_.dry_run)
    console_.Tell("dry run", Counted(report_.statements.size(), "statement") + " checked; nothing was written");
}

// The report has only the statements that move rows, and one that fails.
void Runner::RunJob(const JobOptions& options) {
  const std::string name = options.text ? "the job" : options.file;
  const std::string text = options.text ? *options.text : ReadFile(name, jobs::kLargestJobFile);
  Settings settings = LoadSiteFiles(SiteFolders::FromEnvironment(), options_.settings);
  const jobs::Job job = WithContext(name, [&] { return jobs::Translate(text, options.defines, settings); });
  for (const std::string& note : job.notes) console_.Note(note);
  if (options_.dry_run) return WriteOutput(job.script);

  settings.Override(job.variables);
  settings.Erase("hive.variable.substitute");
  settings.Erase("hive.cli.print.header");
  engine::Session session = StartSession(settings);
  hiveql::Script script(name, job.script);
  auto null_mode = job.null_modes.begin();
  std::vector<std::string> notes;
  while (const std::optional<hiveql::Statement> statement =
             WithContext(name, [&] { return script.Next(session.CurrentSettings()); })) {
    RunStatement(session, script, *statement);
    Report::Statement& entry = report_.statements.back();
    std::ranges::move(entry.notes, std::back_inserter(notes));
    if (!MovesRows(*statement)) {
      report_.statements.pop_back();
      continue;
    }
    entry.notes = std::exchange(notes, {});
    entry.outcome.target = entry.outcome.target.value_or("printed");
    Summarize(entry, *null_mode++);
  }
}

engine::Session Runner::StartSession(const Settings& settings) {
  CancelOnSignals();
  return {{.settings = settings,
           .warehouse = options_.warehouse,
           .threads = options_.threads,
           .memory = options_.memory,
           .dry_run = options_.dry_run},
          console_};
}

void Runner::Check(engine::Session& session, const hiveql::Script& script) {
  try {
    const auto foresee = [&](const hiveql::Statement& statement) { session.Foresee(statement); };
    for (const std::string& warning : script.Check(session.CurrentSettings(), foresee))
      console_.Tell("warning", warning);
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
    entry.error = options_.job ? script.Name() + ": " + error.what() : script.Explain(error);
  } catch (const std::exception&) {
    entry.error =
        fmt::format("{}: {}", options_.job ? script.Name() : script.Where(statement.position), DescribeFailure());
  }
  entry.seconds = std::chrono::duration<double>(Clock::now() - start).count();
  entry.notes = console_.EndStatement();
  if (entry.error) throw Error(*entry.error);
}

void Runner::Summarize(const Report::Statement& entry, std::string_view null_mode) {
  const engine::Outcome& outcome = entry.outcome;
  for (const engine::Outcome::BadValues& bad : outcome.bad_values)
    console_.Tell("warning", DescribeBadValues(bad, outcome.dirty > 0));
  if (outcome.dirty > 0 && !outcome.rejects.empty())
    console_.Tell("warning", "dirty rows are kept in " + outcome.rejects);
  if (!outcome.target || options_.silent) return;
  const std::string dirty =
      outcome.dirty > 0 || options_.job ? fmt::format(", {} dirty", WithCommas(outcome.dirty)) : "";
  const std::string nulls =
      null_mode.empty() ? "" : fmt::format("; null_mode {} met {}", null_mode, Counted(outcome.nulls, "NULL"));
  console_.Tell(*outcome.target,
                fmt::format("{} read, {} written, {} merged, {} skipped{} in {:.1f} s{}", Counted(outcome.read, "row"),
                            WithCommas(outcome.written), WithCommas(outcome.merged), WithCommas(outcome.skipped), dirty,
                            entry.seconds, nulls));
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
