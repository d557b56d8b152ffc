#pragma once

#include <optional>
#include <string>
#include <vector>

#include "cli/progress_bar.h"
#include "cli/table_layout.h"
#include "engine/session.h"

namespace forager::cli {

// Rows go to standard output, as a table if that is a terminal. All else goes to standard error.
class StandardConsole final : public engine::Console {
 public:
  explicit StandardConsole(bool silent) : silent_(silent) {}

  // `print_header` puts the columns' names before rows that are not shown as a table.
  void BeginStatement(bool print_header);
  // Returns the statement's notes.
  std::vector<std::string> EndStatement();

  void BeginRows(std::span<const Column> columns) override;
  void AddRows(const engine::PrintedRows& rows) override;
  void EndRows() override;
  void Note(const std::string& message) override;
  void Progress(std::string_view step, double done, uint64_t rows_read) override;

  // "label: message"
  void Tell(std::string_view label, std::string_view message);

 private:
  void Show(std::string_view text);

  bool silent_;
  bool print_header_ = false;
  bool show_progress_ = false;
  ProgressBar bar_;
  std::optional<TableLayout> table_;
  std::vector<std::string> notes_;
};

}  // namespace forager::cli
