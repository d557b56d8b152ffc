#include "cli/progress_bar.h"

#include <fmt/format.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <utility>

#include "base/text.h"
#include "base/variables.h"
#include "cli/process.h"

namespace forager::cli {
namespace {

constexpr size_t kBarCells = 24;
constexpr size_t kUsualWidth = 80;
constexpr std::string_view kEraseLine = "\r\x1B[K";

size_t TerminalWidth() {
  winsize size{};
  return ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : kUsualWidth;
}

}  // namespace

bool ProgressBar::IsPossible() { return isatty(STDERR_FILENO) != 0 && FindEnvironmentVariable("TERM") != "dumb"; }

void ProgressBar::Draw(std::string_view step, double done, uint64_t rows_read) {
  done = done > 0 ? std::min(done, 1.0) : 0;
  const std::string filled(static_cast<size_t>(done * kBarCells), '#');
  const std::string line = fmt::format("[{:<{}}] {:3}%  {}  {} read", filled, kBarCells, static_cast<int>(done * 100),
                                       step, Counted(rows_read, "row"));
  // A line that wraps cannot be erased.
  WriteMessage(fmt::format("{}{:.{}}", kEraseLine, line, TerminalWidth() - 1));
  drawn_ = true;
}

void ProgressBar::Erase() {
  if (std::exchange(drawn_, false)) WriteMessage(kEraseLine);
}

}  // namespace forager::cli
