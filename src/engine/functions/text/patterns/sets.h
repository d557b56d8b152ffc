// Sets of characters, each as the text between the brackets of one of PCRE2's extended classes. So `a + b` is a union.
#pragma once

#include <string>
#include <string_view>

namespace forager::engine::sets {

using Set = std::string;

// Which letters also match their other case.
enum class Folding { kNone, kAscii, kUnicode };

Set Range(char32_t first, char32_t last, Folding folding = Folding::kNone);
Set Single(char32_t code, Folding folding);
Set Complement(const Set& set);
Set Intersection(const Set& a, const Set& b);

// Of \d, \s, \w, \h, \v and their capitals. `unicode` is Java's flag U.
Set Predefined(char letter, bool unicode);

// Of \p{name}. Throws an Error for a name that has no counterpart.
Set Property(std::string_view name, bool unicode);

// The pattern for one character of the set.
std::string AsPattern(const Set& set);

}  // namespace forager::engine::sets
