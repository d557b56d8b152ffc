#include "types/date_pattern.h"

#include <absl/time/clock.h>

#include "base/error.h"
#include "base/text.h"
#include "types/calendar.h"
#include "types/date_pattern_parts.h"

namespace forager {

DatePattern::DatePattern(std::string_view pattern, Dialect dialect) : dialect_(dialect) {
  constexpr size_t kLongestField = 32;
  const auto add_literal = [&](char c) {
    if (parts_.empty() || parts_.back().letter != 0) parts_.emplace_back();
    parts_.back().literal.push_back(c);
  };
  bool quoted = false;
  for (size_t i = 0; i < pattern.size(); ++i) {
    const char c = pattern[i];
    if (pattern.substr(i).starts_with("''")) {
      add_literal(pattern[++i]);
    } else if (c == '\'') {
      quoted = !quoted;
    } else if (quoted || (c | 0x20) < 'a' || (c | 0x20) > 'z') {
      add_literal(c);
    } else if (std::string_view("GyYMLwWDdFEuaHkKhmsSzZX").find(c) == std::string_view::npos) {
      Fail("the date pattern {} has the unknown letter {}; put plain text in single quotes", Quote(pattern), c);
    } else if (i > 0 && pattern[i - 1] == c) {
      if (++parts_.back().width > 3 && c == 'X' && dialect == Dialect::kSimpleDateFormat)
        Fail("the date pattern {} has more than three X in a row", Quote(pattern));
    } else {
      parts_.push_back({.letter = c, .width = 1});
      most_bytes_ += kLongestField;
    }
  }
  if (quoted) Fail("the date pattern {} has a quote that does not close", Quote(pattern));
  most_bytes_ += pattern.size();
}

namespace date_parts {

std::optional<int> TakeName(std::string_view& text, Names names) {
  for (size_t i = 0; i < names.size() && !text.empty(); ++i) {
    if ((text[0] | 0x20) != (names[i][0] | 0x20)) continue;
    for (const std::string_view name : {names[i], names[i].substr(0, 3)}) {
      if (!EqualsIgnoreCase(text.substr(0, name.size()), name)) continue;
      text.remove_prefix(name.size());
      return static_cast<int>(i);
    }
  }
  return std::nullopt;
}

int64_t CenturyStart() {
  static const int64_t kStart = [] {
    const int64_t now = absl::ToUnixMillis(absl::Now());
    const CivilDate then = AddMonths(ToCivil(now / kMillisPerDay), int64_t{-80} * 12, Calendar::kGregorian);
    return ToDays(then.year, then.month, then.day) * kMillisPerDay + now % kMillisPerDay;
  }();
  return kStart;
}

int WidenYear(int two_digits) {
  static const auto kFirst = static_cast<int>(ToCivil(FloorDivide(CenturyStart(), kMillisPerDay)).year);
  return kFirst + (two_digits + 100 - kFirst % 100) % 100;
}

}  // namespace date_parts
}  // namespace forager
