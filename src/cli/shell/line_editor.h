#pragma once

#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace forager::cli {

struct Completions {
  std::string word;                  // before the cursor
  std::vector<std::string> choices;  // each would replace it. Sorted
};

// Reads lines of UTF-8 from the terminal on standard input, with Emacs's keys, a history and completion.
class LineEditor {
 public:
  // Is given the line before and after the cursor.
  using Complete = std::function<Completions(std::string_view before, std::string_view after)>;

  struct Line {
    enum class Kind { kText, kCancelled, kEnd };

    Kind kind;
    std::string text;  // with its newline
  };

  // `history_file` may be empty, for none.
  LineEditor(std::string history_file, Complete complete);
  ~LineEditor();

  // Gives kCancelled as soon as IsCancelled() holds.
  Line Read(std::string prompt);

  // The file is its owner's alone, and keeps what other shells have added meanwhile.
  void Remember(const std::string& entry, bool on_disk);

  struct State;

 private:
  std::unique_ptr<State> state_;
};

}  // namespace forager::cli
