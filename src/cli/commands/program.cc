#include <absl/strings/str_split.h>
#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <thread>

#include "base/cancel.h"
#include "base/error.h"
#include "base/text.h"
#include "cli/commands/commands.h"

namespace forager::cli {
namespace {

// They end with their line, so they would take the next statement for their arguments.
constexpr std::string_view kBeelineCommands[] = {"connect", "set",   "outputformat", "run",      "record", "tables",
                                                 "columns", "close", "closeall",     "describe", "sql",    "reconnect"};

// It shares our output, reads nothing, and hears the signals that we ignore.
pid_t Start(std::vector<std::string>& words) {
  std::vector<char*> arguments;
  for (std::string& word : words) arguments.push_back(word.data());
  arguments.push_back(nullptr);

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  sigset_t signals;
  sigemptyset(&signals);
  sigaddset(&signals, SIGPIPE);
  sigaddset(&signals, SIGXFSZ);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setsigdefault(&attributes, &signals);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGDEF);

  pid_t child = 0;
  const int error = posix_spawnp(&child, arguments.front(), &actions, &attributes, arguments.data(), environ);
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  errno = error;
  if (error != 0) FailWithErrno("cannot run " + Quote(words.front(), 200));
  return child;
}

// Returns its status. A cancel is passed on to it.
int Await(pid_t child) {
  constexpr std::chrono::microseconds kLongestPause(20'000);
  bool told = false;
  int status = 0;
  for (std::chrono::microseconds pause(200);; pause = std::min(pause * 2, kLongestPause)) {
    const pid_t ended = waitpid(child, &status, WNOHANG);
    if (ended < 0) FailWithErrno("cannot wait for the program");
    if (ended == child) return status;
    if (IsCancelled() && !std::exchange(told, true)) kill(child, SIGTERM);
    std::this_thread::sleep_for(pause);
  }
}

}  // namespace

void RunProgram(const hiveql::Command& command, const CommandContext& context) {
  std::vector<std::string> words = absl::StrSplit(command.argument, absl::ByAnyChar(" \t\n\r\f"), absl::SkipEmpty());
  if (words.empty()) Fail("! needs a program to run");
  if (std::ranges::count(kBeelineCommands, words.front()) > 0) Fail("beeline's !{} is not supported", words.front());
  context.state.files_may_appear = true;
  if (context.is_rehearsal) return;

  const int status = Await(Start(words));
  CheckCancelled();
  if (WIFSIGNALED(status)) Fail("{} was ended by signal {}", Quote(words.front(), 200), WTERMSIG(status));
  if (WEXITSTATUS(status) != 0) Fail("{} failed with exit code {}", Quote(words.front(), 200), WEXITSTATUS(status));
}

}  // namespace forager::cli
