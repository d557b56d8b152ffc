// Java's regular expressions, by PCRE2.
#pragma once

#include <array>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "engine/functions/text/patterns/translation.h"

namespace forager::engine {

// For one thread. Bytes that are not UTF-8 match as U+FFFD, but positions and groups are those of the text as given.
class Pattern {
 public:
  // Compiles it, unless this thread did so lately. The result lasts until the thread's next call. Throws an Error.
  static Pattern& Of(std::string_view expression);

  explicit Pattern(std::string_view expression);
  ~Pattern();

  // Looks for the first match. Throws an Error for one that takes too long.
  bool Find(std::string_view text);

  // The match after the last one, as Java finds it.
  bool FindNext();

  // As Java's split, which makes at most `most` parts. The last holds the rest, and may be empty.
  void Split(std::string_view text, std::vector<std::string_view>& parts, size_t most = SIZE_MAX);

  // Of the last match. Group 0 is the whole, and a group that took no part is nothing.
  std::optional<std::string_view> Group(size_t number) const;
  size_t Begin() const { return InText(bounds_[0]); }
  size_t End() const { return InText(bounds_[1]); }

  size_t GroupCount() const { return translated_.group_count; }
  std::optional<size_t> GroupNumber(std::string_view name) const;

 private:
  class Program;

  bool FindFrom(size_t from, Program* program);
  void Repair();
  size_t InText(size_t offset) const { return offsets_.empty() ? offset : offsets_[offset]; }

  std::string expression_;
  TranslatedPattern translated_;
  std::unique_ptr<Program> program_;        // none for a literal
  std::unique_ptr<Program> later_program_;  // with \G: the same, but never matching where the search starts

  std::string_view text_;
  std::string_view subject_;  // the text, or its repaired copy
  std::string repaired_;
  std::vector<size_t> offsets_;     // in the text, of each byte of that copy and of its end
  const size_t* bounds_ = nullptr;  // in the subject, two for each group
  std::array<size_t, 2> literal_bounds_{};
};

}  // namespace forager::engine
