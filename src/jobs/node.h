// A job file's JSON. Every fault names its place.
#pragma once

#include <cstdint>
#include <memory>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "base/error.h"

namespace forager::jobs {

using Words = std::initializer_list<std::string_view>;

// A value, which remembers the keys that were asked of it. As in the programs whose files these are, a number or a
// boolean may stand in quotes, and a key whose value is null counts as missing.
class Node {
 public:
  enum class Kind { kNull, kBoolean, kNumber, kText, kArray, kObject };

  // Allows comments and a byte order mark. `path` is that of the whole.
  static Node Parse(std::string_view text, std::string path = "");

  bool Is(Kind kind) const { return kind_ == kind; }
  const std::string& Path() const { return path_; }
  const std::string& Key() const { return key_; }

  // These are for an object.
  const Node* Find(std::string_view key) const;
  const Node& operator[](std::string_view key) const;
  const Node& OrEmpty(std::string_view key) const;
  std::span<const Node> Members() const;  // All count as asked for.
  void Ignore(Words keys) const;

  // Those of an array, or else this value alone. Never none.
  std::span<const Node> Items() const;

  // This object, or the one whose JSON this text is.
  const Node& Object() const;

  const std::string& Text() const;
  int64_t Integer(int64_t least = INT64_MIN, int64_t most = INT64_MAX) const;
  double Real() const;
  bool Boolean() const;
  // The one of `words` that it is, in any letter case.
  std::string_view Choice(Words words) const;
  std::string Json() const;

  // The same for a key that may be missing.
  std::string Text(std::string_view key, std::string_view fallback) const;
  int64_t Integer(std::string_view key, int64_t fallback, int64_t least = INT64_MIN) const;
  bool Boolean(std::string_view key, bool fallback) const;
  std::string_view Choice(std::string_view key, std::string_view fallback, Words words) const;

  // Throws an Error of the path and then the message.
  template <typename... Args>
  [[noreturn]] void Refuse(fmt::format_string<Args...> format, Args&&... args) const {
    Fail("{} {}", path_.empty() ? "the job file" : path_, fmt::format(format, std::forward<Args>(args)...));
  }

  // Goes through the objects that were looked into. Throws an Error for a key that is a misspelling of one asked for,
  // and adds the paths of other unknown keys to `unknown`.
  void CheckKeys(std::vector<std::string>& unknown) const;

 private:
  class Builder;

  void Require(Kind kind) const;
  const Node* Misspelt(std::string_view key) const;

  Kind kind_ = Kind::kNull;
  std::string path_;
  std::string key_;
  std::string text_;  // of any but an array or object, as written
  std::vector<Node> children_;
  mutable std::set<std::string, std::less<>> asked_;
  mutable std::shared_ptr<const Node> embedded_;
};

}  // namespace forager::jobs
