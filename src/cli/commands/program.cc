#include <absl/strings/str_split.h>

#include <algorithm>

#include "base/error.h"
#include "base/text.h"
#include "cli/commands/commands.h"
#include "io/child_process.h"

namespace forager::cli {
namespace {

// They end with their line, so they would take the next statement for their arguments.
constexpr std::string_view kBeelineCommands[] = {"connect", "set",   "outputformat", "run",      "record", "tables",
                                                 "columns", "close", "closeall",     "describe", "sql",    "reconnect"};

}  // namespace

void RunProgram(const hiveql::Command& command, const CommandContext& context) {
  std::vector<std::string> words = absl::StrSplit(command.argument, absl::ByAnyChar(" \t\n\r\f"), absl::SkipEmpty());
  if (words.empty()) Fail("! needs a program to run");
  if (std::ranges::count(kBeelineCommands, words.front()) > 0) Fail("beeline's !{} is not supported", words.front());
  context.state.files_may_appear = true;
  if (context.is_rehearsal) return;

  const io::Ending ending = io::RunToEnd({.words = words, .input = "/dev/null"});
  if (!ending.failure.empty()) Fail("{} {}", Quote(words.front(), 200), ending.failure);
}

}  // namespace forager::cli
