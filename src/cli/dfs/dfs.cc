// Parses a dfs command, and runs it.
#include <algorithm>

#include "base/error.h"
#include "base/text.h"
#include "cli/dfs/verbs.h"

namespace forager::cli {
namespace {

constexpr size_t kMany = SIZE_MAX;

struct Verb {
  std::string_view name;
  void (*run)(dfs::Call&);
  std::string_view flags;
  size_t least;  // operands
  size_t most;
  std::string_view implied_flag;
};

constexpr Verb kVerbs[] = {
    {"-cat", dfs::Cat, "-ignoreCrc", 1, kMany},
    {"-chmod", dfs::Chmod, "-R", 2, kMany},
    {"-copyFromLocal", dfs::Put, "-f -p -d -l", 1, kMany},
    {"-copyToLocal", dfs::Get, "-f -p -ignoreCrc", 1, kMany},
    {"-count", dfs::Count, "-h -v", 1, kMany},
    {"-cp", dfs::Cp, "-f -p -d", 2, kMany},
    {"-du", dfs::Du, "-s -h -v", 0, kMany},
    {"-dus", dfs::Du, "-h -v", 0, kMany, "-s"},
    {"-get", dfs::Get, "-f -p -ignoreCrc", 1, kMany},
    {"-getmerge", dfs::Getmerge, "-nl -skip-empty-file", 2, kMany},
    {"-head", dfs::Head, "", 1, 1},
    {"-ls", dfs::Ls, "-C -d -h -R -t -S -r", 0, kMany},
    {"-lsr", dfs::Ls, "-C -d -h", 0, kMany, "-R"},
    {"-mkdir", dfs::Mkdir, "-p", 1, kMany},
    {"-mv", dfs::Mv, "", 2, kMany},
    {"-put", dfs::Put, "-f -p -d -l", 1, kMany},
    {"-rm", dfs::Rm, "-f -r -R -skipTrash", 1, kMany},
    {"-rmdir", dfs::Rmdir, "--ignore-fail-on-non-empty", 1, kMany},
    {"-rmr", dfs::Rm, "-f -r -R -skipTrash", 1, kMany, "-r"},
    {"-tail", dfs::Tail, "", 1, 1},
    {"-test", dfs::Test, "-d -e -f -s -z", 1, 1},
    {"-text", dfs::Text, "-ignoreCrc", 1, kMany},
    {"-touchz", dfs::Touchz, "", 1, kMany},
};

const Verb& FindVerb(std::span<const std::string> words) {
  std::vector<std::string> names;
  for (const Verb& verb : kVerbs) {
    if (!words.empty() && verb.name == words.front()) return verb;
    names.emplace_back(verb.name);
  }
  if (words.empty()) Fail("dfs needs one of {}", Join(names, " "));
  Fail("dfs {} is not supported; forager has {}", Quote(words.front()), Join(names, " "));
}

// Flags come first, and each on its own.
void ParseArguments(const Verb& verb, std::span<const std::string> words, dfs::Call& call) {
  for (; !words.empty() && words.front().starts_with('-'); words = words.subspan(1)) {
    if (std::ranges::count(SplitAt(verb.flags, ' '), words.front()) == 0) {
      Fail("{} is not supported; it takes {}", Quote(words.front()), verb.flags.empty() ? "no flags" : verb.flags);
    }
    call.flags.insert(words.front());
  }
  if (!verb.implied_flag.empty()) call.flags.emplace(verb.implied_flag);
  if (words.size() < verb.least) Fail("it needs {}, not {}", Counted(verb.least, "argument"), words.size());
  if (words.size() > verb.most) Fail("it takes {}, not {}", Counted(verb.most, "argument"), words.size());
  call.operands.assign(words.begin(), words.end());
  if (call.operands.empty()) call.operands = {"."};
}

// What shows without a look at any file.
void CheckArguments(const Verb& verb, const dfs::Call& call) {
  if (verb.run == dfs::Test && call.flags.size() != 1) Fail("it needs exactly one of {}", verb.flags);
  if (verb.run == dfs::Chmod) dfs::ApplyMode(call.operands.front(), 0, false);
  for (const std::string& operand : call.operands) io::Resolve(operand, call.context.settings);
}

void ReportFailures(std::vector<std::string> failures) {
  constexpr size_t kMostShown = 20;
  if (const size_t count = failures.size(); count > kMostShown) {
    failures.resize(kMostShown);
    failures.push_back(fmt::format("and {} more", WithCommas(count - kMostShown)));
  }
  if (!failures.empty()) throw Error(Join(failures, "\n  "));
}

}  // namespace

void RunDfs(const hiveql::Command& command, const CommandContext& context) {
  const std::vector<std::string> words = hiveql::SplitWords(command.argument);
  const Verb& verb = FindVerb(words);
  WithContext(fmt::format("dfs {}", verb.name), [&] {
    dfs::Call call = {context};
    ParseArguments(verb, std::span(words).subspan(1), call);
    CheckArguments(verb, call);
    context.state.files_may_appear = true;
    if (context.is_rehearsal) return;

    context.output.BeginText("DFS Output");
    call.Attempt([&] { verb.run(call); });
    context.output.EndText();
    ReportFailures(std::move(call.failures));
  });
}

}  // namespace forager::cli
