#include "cli/console.h"

#include <sys/stat.h>
#include <unistd.h>

#include "base/text.h"
#include "cli/process.h"

namespace forager::cli {
namespace {

// Directly, or through a pipe to head or less.
bool RowsMayReachTerminal() {
  struct stat status{};
  return isatty(STDOUT_FILENO) != 0 || (fstat(STDOUT_FILENO, &status) == 0 && S_ISFIFO(status.st_mode));
}

}  // namespace

void StandardConsole::BeginStatement(bool print_header) {
  print_header_ = print_header;
  show_progress_ = !silent_ && ProgressBar::IsPossible();
}

std::vector<std::string> StandardConsole::EndStatement() {
  bar_.Erase();
  table_.reset();
  return std::exchange(notes_, {});
}

void StandardConsole::BeginRows(std::span<const Column> columns) {
  if (isatty(STDOUT_FILENO) != 0) {
    table_.emplace(columns);
  } else if (print_header_) {
    Show(Join(ColumnNames({columns.begin(), columns.end()}), "\t") + "\n");
  }
}

void StandardConsole::AddRows(const engine::PrintedRows& rows) {
  if (table_) return Show(table_->Add(rows));
  Show(rows.text);
}

void StandardConsole::EndRows() {
  if (table_) Show(table_->Finish());
  table_.reset();
}

void StandardConsole::Note(const std::string& message) {
  Tell("note", message);
  notes_.push_back(message);
}

void StandardConsole::Progress(std::string_view step, double done, uint64_t rows_read) {
  if (show_progress_) bar_.Draw(step, done, rows_read);
}

void StandardConsole::Tell(std::string_view label, std::string_view message) {
  bar_.Erase();
  WriteMessage(fmt::format("{}: {}\n", label, message));
}

void StandardConsole::Show(std::string_view text) {
  if (text.empty()) return;
  if (show_progress_ && RowsMayReachTerminal()) {
    bar_.Erase();
    show_progress_ = false;
  }
  WriteOutput(text);
}

}  // namespace forager::cli
