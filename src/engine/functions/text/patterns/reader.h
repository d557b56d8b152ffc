// The characters, escapes and classes of one of Java's regular expressions. All methods throw an Error for a fault.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "engine/functions/text/patterns/sets.h"

namespace forager::engine {

class PatternReader {
 public:
  static constexpr char32_t kEnd = 0xFFFF'FFFF;

  // What (?i) and its like have switched on.
  struct Flags {
    bool ignore_case = false;
    bool multiline = false;
    bool dot_all = false;
    bool unix_lines = false;
    bool unicode_case = false;
    bool unicode_classes = false;
    bool comments = false;

    sets::Folding Folding() const;
  };

  explicit PatternReader(std::string_view pattern);

  // These skip comments, if the flag allows them. A character between \Q and \E equals no sign.
  char32_t Peek();
  char32_t Take();
  bool TakeIf(char32_t sign);

  // What follows a backslash, if that comes next.
  std::optional<char32_t> PeekEscape();
  void SkipEscape() { at_ += 2; }

  // Reads \d, \p{L} or their like, if one comes next.
  std::optional<sets::Set> TakeEscapedSet();

  // Reads a character that stands for itself, or an escape for one.
  char32_t TakeLiteral();

  // Reads a class in brackets.
  sets::Set TakeClass();

  // Whether the pattern names half of a surrogate pair, and no range of all whole pairs that would match first.
  bool NeedsHalves() const { return names_half_ && !names_all_pairs_; }

  Flags flags;

 private:
  char32_t Raw(size_t ahead = 0) const { return at_ + ahead < codes_.size() ? codes_[at_ + ahead] : kEnd; }

  char32_t TakeEscapedCode();
  char32_t TakeHex(size_t least, size_t most);
  char32_t TakeOctal();
  char32_t TakeUnits();
  std::string TakePropertyName();
  sets::Set TakeMember();
  sets::Set TakeMembers(bool negated);
  sets::Set TakeRightSide();

  std::u32string codes_;
  size_t at_ = 0;
  size_t depth_ = 0;
  bool names_half_ = false;
  bool names_all_pairs_ = false;
};

}  // namespace forager::engine
