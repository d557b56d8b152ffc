#pragma once

#include <string>
#include <string_view>

namespace forager::cli {

// Where commands print. beeline's formats show each line as a row, of one column that is named `title`.
class TextOutput {
 public:
  virtual ~TextOutput() = default;

  virtual void BeginText(std::string_view title) = 0;
  virtual void AddText(std::string_view text) = 0;
  virtual void EndText() = 0;

  virtual void Note(const std::string& message) = 0;

  void PrintText(std::string_view title, std::string_view text) {
    BeginText(title);
    AddText(text);
    EndText();
  }
};

}  // namespace forager::cli
