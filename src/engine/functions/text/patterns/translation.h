// Java 8's regular expressions in the syntax of PCRE2. Nothing is passed on as it is: flags, classes and anchors are
// spelt out, since most of them mean something slightly different there.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>

namespace forager::engine {

struct TranslatedPattern {
  std::string pcre;                    // for PCRE2_UTF and PCRE2_ALT_EXTENDED_CLASS
  std::optional<std::string> literal;  // the one text that it matches, if it is no more than that
  std::map<std::string, size_t, std::less<>> named_groups;
  size_t group_count = 0;
  bool uses_last_end = false;  // \G
};

// Throws an Error for a pattern that is not valid, or that PCRE2 cannot match as Java does.
TranslatedPattern TranslatePattern(std::string_view java);

}  // namespace forager::engine
