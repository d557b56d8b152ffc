#include "engine/functions/text/patterns/sets.h"

#include <absl/strings/ascii.h>
#include <absl/strings/str_replace.h>

#include <span>
#include <vector>

#include "base/error.h"
#include "base/text.h"
#include "engine/functions/text/characters.h"
#include "engine/functions/text/patterns/blocks.h"

namespace forager::engine::sets {
namespace {

struct Named {
  std::string_view names;  // with blanks between them
  std::string_view set;
};

// \p{name} and \p{Isname}, besides Unicode's categories.
constexpr Named kPlain[] = {
    {"Lower", "a-z"},
    {"Upper", "A-Z"},
    {"ASCII", R"(\x00-\x7F)"},
    {"Alpha", "a-zA-Z"},
    {"Digit", "0-9"},
    {"Alnum", "a-zA-Z0-9"},
    {"Punct", R"(\x21-\x2F\x3A-\x40\x5B-\x60\x7B-\x7E)"},
    {"Graph", R"(\x21-\x7E)"},
    {"Print", R"(\x20-\x7E)"},
    {"Blank", R"(\x20\t)"},
    {"Cntrl", R"(\x00-\x1F\x7F)"},
    {"XDigit", "0-9a-fA-F"},
    {"Space", R"(\s)"},
    {"L1", R"(\x00-\xFF)"},
    {"all", R"(\p{Any})"},
    {"C", R"(\p{Cc}\p{Cf}\p{Co})"},
    {"LC", R"(\p{L&})"},
    {"LD javaLetterOrDigit", R"(\p{L}\p{Nd})"},
    {"javaLowerCase", R"(\p{Lowercase})"},
    {"javaUpperCase", R"(\p{Uppercase})"},
    {"javaTitleCase", R"(\p{Lt})"},
    {"javaAlphabetic", R"(\p{Alphabetic})"},
    {"javaIdeographic", R"(\p{Ideographic})"},
    {"javaDigit", R"(\p{Nd})"},
    {"javaDefined", R"(\P{Cn})"},
    {"javaLetter", R"(\p{L})"},
    {"javaSpaceChar", R"(\p{Z})"},
    {"javaWhitespace", R"(\t-\r\x1C-\x1F[^\P{Z}\xA0\x{2007}\x{202F}])"},
    {"javaISOControl", R"(\p{Cc})"},
    {"javaMirrored", R"(\p{Bidi_Mirrored})"},
    {"javaJavaIdentifierStart", R"(\p{L}\p{Nl}\p{Sc}\p{Pc})"},
    {"javaJavaIdentifierPart", R"(\p{L}\p{Nl}\p{Sc}\p{Pc}\p{Nd}\p{Mn}\p{Mc}\p{Cf}\x00-\x08\x0E-\x1B\x7F-\x9F)"},
    {"javaUnicodeIdentifierStart", R"(\p{L}\p{Nl})"},
    {"javaUnicodeIdentifierPart", R"(\p{L}\p{Nl}\p{Pc}\p{Nd}\p{Mn}\p{Mc}\p{Cf}\x00-\x08\x0E-\x1B\x7F-\x9F)"},
    {"javaIdentifierIgnorable", R"(\p{Cf}\x00-\x08\x0E-\x1B\x7F-\x9F)"},
};

constexpr std::string_view kCategories =
    "L Lu Ll Lt Lm Lo M Mn Me Mc N Nd Nl No Z Zs Zl Zp Cc Cf Co Cn P Pd Ps Pe Pc Po Pi Pf S Sm Sc Sk So";

// \p{Isname} in any case. A name in lower case is POSIX's, and stands for this set only under the flag U.
constexpr Named kUnicode[] = {
    {"ALPHABETIC alpha", R"(\p{Alphabetic})"},
    {"LETTER", R"(\p{L})"},
    {"IDEOGRAPHIC", R"(\p{Ideographic})"},
    {"LOWERCASE lower", R"(\p{Lowercase})"},
    {"UPPERCASE upper", R"(\p{Uppercase})"},
    {"TITLECASE", R"(\p{Lt})"},
    {"WHITESPACE space", R"(\p{Z}\t-\r\x85)"},
    {"CONTROL cntrl", R"(\p{Cc})"},
    {"PUNCTUATION punct", R"(\p{P})"},
    {"HEXDIGIT xdigit", R"(\p{Nd}a-fA-F\x{FF21}-\x{FF26}\x{FF41}-\x{FF46})"},
    {"ASSIGNED", R"(\P{Cn})"},
    {"NONCHARACTERCODEPOINT", R"(\p{Noncharacter_Code_Point})"},
    {"DIGIT digit", R"(\p{Nd})"},
    {"ALNUM alnum", R"(\p{Alphabetic}\p{Nd})"},
    {"BLANK blank", R"(\p{Zs}\t)"},
    {"GRAPH graph", R"([^\p{Z}\p{Cc}\p{Cn}])"},
    {"PRINT print", R"([^\p{Zl}\p{Zp}\p{Cc}\p{Cn}])"},
    {"WORD", R"(\p{Alphabetic}\p{M}\p{Nd}\p{Pc}\x{200C}\x{200D})"},
    {"JOINCONTROL", R"(\x{200C}\x{200D})"},
};

bool IsAmong(std::string_view name, std::string_view names) {
  return std::ranges::count(SplitAt(names, ' '), name) > 0;
}

// Empty if there is none.
Set Find(std::span<const Named> table, std::string_view name) {
  const auto found = std::ranges::find_if(table, [name](const Named& entry) { return IsAmong(name, entry.names); });
  return found == table.end() ? "" : Set(found->set);
}

Set Plain(std::string_view name) {
  return IsAmong(name, kCategories) ? fmt::format("\\p{{{}}}", name) : Find(kPlain, name);
}

// PCRE2 judges the name. Without sc: it would also take characters that the script shares with others.
Set Script(std::string_view name) {
  const bool is_word = std::ranges::all_of(name, [](char c) { return absl::ascii_isalpha(c) || c == '_'; });
  return is_word ? fmt::format("\\p{{sc:{}}}", name) : "";
}

Set Block(std::string_view name) {
  const auto block = FindUnicodeBlock(name);
  return block ? Range(block->first, block->second) : "";
}

Set FindProperty(std::string_view name, bool unicode) {
  if (const size_t equals = name.find('='); equals != std::string_view::npos) {
    const std::string kind = ToLower(name.substr(0, equals));
    const std::string_view value = name.substr(equals + 1);
    if (kind == "sc" || kind == "script") return Script(value);
    if (kind == "blk" || kind == "block") return Block(value);
    return kind == "gc" || kind == "general_category" ? Plain(value) : "";
  }
  if (name.starts_with("In")) return Block(name.substr(2));
  if (!name.starts_with("Is")) {
    const Set posix = unicode ? Find(kUnicode, ToLower(name)) : "";
    return posix.empty() ? Plain(name) : posix;
  }
  name.remove_prefix(2);
  Set set = Find(kUnicode, absl::StrReplaceAll(ToUpper(name), {{"_", ""}}));
  if (set.empty()) set = Plain(name);
  return set.empty() ? Script(name) : set;
}

std::string Escaped(char32_t code) { return fmt::format("\\x{{{:X}}}", static_cast<uint32_t>(code)); }

// Whether one pair of brackets encloses all of it.
bool IsOneClass(const Set& set) {
  size_t end = 0;
  for (int depth = 0; end == 0 || depth > 0; ++end) depth += set[end] == '[' ? 1 : set[end] == ']' ? -1 : 0;
  return set.starts_with('[') && end == set.size();
}

char32_t Folded(char32_t code) { return LowerLetter(UpperLetter(code)); }

// Those that have another case.
std::span<const char32_t> CasedLetters(Folding folding) {
  const auto list = [](char32_t last) {
    std::vector<char32_t> letters;
    for (char32_t code = 'A'; code <= last; ++code) {
      if (UpperLetter(code) != code || LowerLetter(code) != code) letters.push_back(code);
    }
    return letters;
  };
  if (folding == Folding::kNone) return {};
  static const std::vector<char32_t> kAscii = list('z');
  if (folding == Folding::kAscii) return kAscii;
  static const std::vector<char32_t> kAll = list(0x1044F);
  return kAll;
}

}  // namespace

Set Range(char32_t first, char32_t last, Folding folding) {
  if (IsHighSurrogate(first) || IsLowSurrogate(first)) first = 0xE000;
  if (IsHighSurrogate(last) || IsLowSurrogate(last)) last = 0xD7FF;
  if (first > last) return R"(\P{Any})";
  Set set = first == last ? Escaped(first) : Escaped(first) + "-" + Escaped(last);
  const auto holds = [=](char32_t code) { return code >= first && code <= last; };
  for (const char32_t letter : CasedLetters(folding)) {
    if (!holds(letter) && (holds(UpperLetter(letter)) || holds(Folded(letter)))) set += Escaped(letter);
  }
  return set;
}

Set Single(char32_t code, Folding folding) {
  Set set = Range(code, code);
  const char32_t folded = Folded(code);
  if ((folding == Folding::kAscii && code >= 0x80) || folded == UpperLetter(code)) return set;
  for (const char32_t letter : CasedLetters(folding)) {
    if (letter != code && Folded(letter) == folded) set += Escaped(letter);
  }
  return set;
}

Set Complement(const Set& set) {
  return set.starts_with("[^") && IsOneClass(set) ? set.substr(2, set.size() - 3) : "[^" + set + "]";
}

// PCRE2 10.47 fails to compile its own && in a pattern that also looks behind.
Set Intersection(const Set& a, const Set& b) { return Complement(Complement(a) + Complement(b)); }

Set Predefined(char letter, bool unicode) {
  const char lower = absl::ascii_tolower(letter);
  if (!unicode || lower == 'h' || lower == 'v') return {'\\', letter};
  const Set set = Find(kUnicode, lower == 'd' ? "DIGIT" : lower == 's' ? "WHITESPACE" : "WORD");
  return letter == lower ? set : Complement(set);
}

Set Property(std::string_view name, bool unicode) {
  Set set = FindProperty(name, unicode);
  if (set.empty()) Fail("forager knows no property of characters called {}", Quote(name));
  return set;
}

std::string AsPattern(const Set& set) { return IsOneClass(set) ? set : "[" + set + "]"; }

}  // namespace forager::engine::sets
