#include "cli/options.h"

#include <sched.h>
#include <unistd.h>

#include <CLI/CLI.hpp>
#include <filesystem>

#include "base/error.h"
#include "base/secrets.h"
#include "base/text.h"
#include "hiveql/script.h"

namespace forager::cli {
namespace {

constexpr uint64_t kLeastMemory = uint64_t{64} << 20;
constexpr int64_t kMostThreads = 1024;

constexpr const char* kSummary = "Runs HiveQL over HBase, MongoDB and a Hive warehouse, with no JVM.";
constexpr const char* kFooter =
    "With neither -e nor -f, the script is read from standard input.\n"
    "HADOOP_CONF_DIR, HBASE_CONF_DIR and HIVE_CONF_DIR name the folders with the cluster's *-site.xml.\n"
    "Exit code: 0 if every row arrived, 1 for a failure, 2 for a wrong call.";

// The flags that need more than CLI11's own conversion.
struct RawOptions {
  std::vector<std::string> settings;
  std::vector<std::string> variables;
  std::optional<int64_t> threads;
  std::string memory = "2GB";
};

void Declare(CLI::App& app, Options& options, RawOptions& raw) {
  const auto add = [&](const char* names, auto& target, const char* value, const char* help) {
    return app.add_option(names, target, help)->option_text(value)->allow_extra_args(false);
  };
  app.footer(kFooter);
  app.set_help_flag("-h,-H,--help", "Print this help");
  app.set_version_flag("--version", "forager " FORAGER_VERSION, "Print the version");
  CLI::Option* statements = add("-e", options.statements, "SQL", "Run these statements");
  add("-f", options.file, "FILE", "Run this script")->check(CLI::ExistingFile)->excludes(statements);
  add("-i", options.init_files, "FILE", "Run this script first")->check(CLI::ExistingFile);
  add("--database", options.database, "NAME", "Start in this database");
  add("--hiveconf", raw.settings, "NAME=VALUE", "Change a setting");
  add("-d,--define,--hivevar", raw.variables, "NAME=VALUE", "Give ${NAME} a value");
  add("--warehouse", options.warehouse, "DIR", "The catalog and its tables (./forager-warehouse)");
  add("--threads", raw.threads, "N", "Threads that move rows (all cores)");
  add("--memory", raw.memory, "SIZE", "Memory to use before spilling to disk (2GB)");
  add("--report", options.report, "FILE", "Write an account of the run as JSON");
  app.add_flag("-S,--silent", options.silent, "Hide the progress bar and the counts");
}

void DeclareInfer(CLI::App& app, Options& options) {
  CLI::App* infer = app.add_subcommand("infer", "Print CREATE TABLE for some data, from a sample")->fallthrough();
  infer::Request& request = options.infer.emplace();
  infer->add_option("SOURCE", request.source, "A dump's path, mongodb://host/database.collection or hbase:TABLE")
      ->required();
  infer->add_option("--namespace", request.collection, "The collection, in a dump of several")->option_text("DB.NAME");
  infer->add_option("--table", request.table, "The name to give the table")->option_text("NAME");
  infer->add_option("--sample", request.sample, "How many documents or rows to look at (10000)")
      ->option_text("N")
      ->check(CLI::Range(uint64_t{1}, uint64_t{1} << 40));
}

// Hive takes its long flags with one dash too. CLI11 wants the last argument first.
std::vector<std::string> ReversedArguments(int argc, const char* const* argv) {
  constexpr std::string_view kHiveFlags[] = {"-hiveconf", "-hivevar", "-define", "-database"};
  std::vector<std::string> arguments;
  for (int i = argc - 1; i > 0; --i) {
    const std::string argument = argv[i];
    arguments.push_back(std::ranges::count(kHiveFlags, argument) > 0 ? "-" + argument : argument);
  }
  return arguments;
}

void Assign(const std::vector<std::string>& pairs, std::string_view flag, std::string_view prefix, Settings& settings) {
  for (const std::string& pair : pairs) {
    const size_t equals = pair.find('=');
    if (equals == 0 || equals == std::string::npos) Fail("{} needs NAME=VALUE, not {}", flag, Quote(pair));
    settings.Set(std::string(prefix) + pair.substr(0, equals), pair.substr(equals + 1));
  }
}

int64_t CountCores() {
  cpu_set_t cores;
  return sched_getaffinity(0, sizeof(cores), &cores) == 0 ? CPU_COUNT(&cores) : kMostThreads;
}

void CheckReportSparesScripts(const Options& options) {
  std::vector<std::string> scripts = options.init_files;
  if (options.file) scripts.push_back(*options.file);
  for (const std::string& script : scripts) {
    std::error_code missing;
    if (std::filesystem::equivalent(script, options.report.value_or(""), missing)) {
      Fail("--report would overwrite the script {}", script);
    }
  }
}

void Complete(Options& options, const RawOptions& raw) {
  Assign(raw.settings, "--hiveconf", "", options.settings);
  Assign(raw.variables, "--hivevar", hiveql::kVariablePrefix, options.settings);
  const int64_t threads = raw.threads.value_or(CountCores());
  if (threads < 1 || threads > kMostThreads) Fail("--threads must be from 1 to {}, not {}", kMostThreads, threads);
  options.threads = threads;
  options.memory = ParseSize(raw.memory).value_or(0);
  if (options.memory < kLeastMemory)
    Fail("--memory needs a size of at least 64MB, such as 2GB, not {}", Quote(raw.memory));
  CheckReportSparesScripts(options);
  if (!options.infer && !options.statements && !options.file && isatty(STDIN_FILENO) != 0) {
    Fail("there is nothing to run; give statements with -e, or a script with -f or on standard input");
  }
}

ExitCode ReportWrongCall(std::string_view message) {
  std::cerr << "error: " << MaskSecrets(message) << "\nRun forager --help for the flags.\n";
  return kWrongCall;
}

}  // namespace

std::variant<Options, ExitCode> ParseOptions(int argc, const char* const* argv) {
  CLI::App app(kSummary, "forager");
  Options options;
  RawOptions raw;
  Declare(app, options, raw);
  DeclareInfer(app, options);
  try {
    app.parse(ReversedArguments(argc, argv));
    // An unset shell variable must not quietly turn into the default.
    for (const char* flag : {"-f", "--database", "--warehouse", "--threads", "--report"}) {
      if (app.count(flag) > 0 && app[flag]->results().front().empty()) Fail("the value of {} is empty", flag);
    }
    if (app.count("-e") > 0) options.statements = app["-e"]->results().front();
    if (!app.got_subcommand("infer")) options.infer.reset();
    Complete(options, raw);
    return options;
  } catch (const CLI::Success& request) {
    app.exit(request);
    return kSuccess;
  } catch (const CLI::ParseError& error) {
    return ReportWrongCall(error.what());
  } catch (const Error& error) {
    return ReportWrongCall(error.what());
  }
}

}  // namespace forager::cli
