#include "cli/process.h"

#include <fcntl.h>
#include <poll.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <csignal>

#include "base/cancel.h"
#include "base/error.h"

namespace forager::cli {
namespace {

using Clock = std::chrono::steady_clock;

// timeout(1) and some shells send one signal twice: to the process, then to its group.
constexpr std::chrono::milliseconds kSameSignal(100);

std::atomic<Clock::time_point> first_signal;
std::atomic<bool> asked_to_end = false;

void OnSignal(int number) {
  if (number != SIGINT) asked_to_end = true;
  const Clock::time_point now = Clock::now();
  Clock::time_point first;
  if (first_signal.compare_exchange_strong(first, now)) return RequestCancel();
  if (now - first < kSameSignal) return;
  std::signal(number, SIG_DFL);
  std::raise(number);
}

// Returns false, with errno set, if it fails.
bool WriteAll(int descriptor, std::string_view text) {
  while (!text.empty()) {
    const ssize_t written = write(descriptor, text.data(), text.size());
    if (written >= 0) {
      text.remove_prefix(written);
    } else if (errno == EAGAIN) {  // The parent left the stream non-blocking.
      pollfd room{.fd = descriptor, .events = POLLOUT};
      poll(&room, 1, -1);
    } else if (errno != EINTR) {
      return false;
    }
  }
  return true;
}

}  // namespace

void GuardStreams() {
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    // Opened the wrong way round, so that using it still fails.
    if (fcntl(stream, F_GETFD) < 0) open("/dev/null", stream == STDIN_FILENO ? O_WRONLY : O_RDONLY);
  }
}

void CancelOnSignals() {
  std::signal(SIGINT, OnSignal);
  std::signal(SIGTERM, OnSignal);
  if (std::signal(SIGHUP, SIG_IGN) != SIG_IGN) std::signal(SIGHUP, OnSignal);  // unless under nohup
}

bool GoOnAfterSignal() {
  first_signal = Clock::time_point();
  ForgetCancel();
  return !asked_to_end;
}

void WriteOutput(std::string_view text) {
  if (!WriteAll(STDOUT_FILENO, text)) FailWithErrno("cannot write to standard output");
}

void WriteMessage(std::string_view text) { WriteAll(STDERR_FILENO, text); }

}  // namespace forager::cli
