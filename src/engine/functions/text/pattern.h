// Java's regular expressions, by PCRE2.
#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace forager::engine {

// For one thread. Bytes that are not UTF-8 match nothing.
class Pattern {
 public:
  // Compiles it, unless this thread did so lately. The result lasts until the thread's next call. Throws an Error.
  static Pattern& Of(std::string_view expression);

  explicit Pattern(std::string_view expression);
  ~Pattern();

  // Looks for the first match that starts at `from` or later. Throws an Error for one that takes too long.
  bool Find(std::string_view text, size_t from = 0);

  // The match after the last one, as Java finds it.
  bool FindNext();

  // Of the last match. Group 0 is the whole, and a group that took no part is nothing.
  std::optional<std::string_view> Group(size_t number) const;
  size_t GroupCount() const;
  size_t Begin() const;
  size_t End() const;

 private:
  struct Compiled;
  std::unique_ptr<Compiled> compiled_;
  std::string expression_;
  std::string_view text_;
};

}  // namespace forager::engine
