#include "engine/functions/text/patterns/reader.h"

#include <absl/strings/ascii.h>

#include "base/error.h"
#include "engine/functions/text/characters.h"

namespace forager::engine {
namespace {

using sets::Set;

// Marks a character between \Q and \E.
constexpr char32_t kQuoted = 1 << 24;

constexpr size_t kMostClassDepth = 12;

}  // namespace

sets::Folding PatternReader::Flags::Folding() const {
  return !ignore_case ? sets::Folding::kNone : unicode_case ? sets::Folding::kUnicode : sets::Folding::kAscii;
}

PatternReader::PatternReader(std::string_view pattern) {
  for (bool quoted = false; !pattern.empty();) {
    if (pattern.starts_with(quoted ? "\\E" : "\\Q")) {
      quoted = !quoted;
      pattern.remove_prefix(2);
      continue;
    }
    codes_ += static_cast<char32_t>(TakeCharacter(pattern).code | (quoted ? kQuoted : 0));
    if (codes_.back() == '\\' && !pattern.empty()) codes_ += TakeCharacter(pattern).code;
  }
}

char32_t PatternReader::Peek() {
  while (flags.comments && IsOneOf(Raw(), U" \t\n\v\f\r#")) {
    if (codes_[at_++] != '#') continue;
    while (Raw() != kEnd && !IsOneOf(Raw(), flags.unix_lines ? U"\n" : U"\n\r\x85\u2028\u2029")) ++at_;
  }
  return Raw();
}

char32_t PatternReader::Take() {
  const char32_t code = Peek();
  if (code == kEnd) Fail("it ends too soon");
  ++at_;
  return code;
}

bool PatternReader::TakeIf(char32_t sign) {
  if (Peek() != sign) return false;
  ++at_;
  return true;
}

std::optional<char32_t> PatternReader::PeekEscape() { return Peek() == '\\' ? std::optional(Raw(1)) : std::nullopt; }

std::optional<Set> PatternReader::TakeEscapedSet() {
  const char32_t letter = PeekEscape().value_or(0);
  if (!IsOneOf(letter, U"dDsSwWhHvVpP")) return std::nullopt;
  SkipEscape();
  if (letter != 'p' && letter != 'P') return sets::Predefined(static_cast<char>(letter), flags.unicode_classes);
  const Set set = sets::Property(TakePropertyName(), flags.unicode_classes);
  return letter == 'p' ? set : sets::Complement(set);
}

std::string PatternReader::TakePropertyName() {
  std::string name;
  if (TakeIf('{')) {
    while (!TakeIf('}')) AppendCodePoint(name, Take() & ~kQuoted);
  } else {
    AppendCodePoint(name, Take() & ~kQuoted);
  }
  return name;
}

char32_t PatternReader::TakeLiteral() {
  const char32_t code = PeekEscape() ? TakeEscapedCode() : Take() & ~kQuoted;
  names_half_ |= IsHighSurrogate(code) || IsLowSurrogate(code);
  return code;
}

char32_t PatternReader::TakeEscapedCode() {
  const char32_t letter = Raw(1);
  if (letter == kEnd) Fail("it ends in a backslash");
  SkipEscape();
  if (const size_t named = std::u32string_view(U"aefnrtv").find(letter); named != std::u32string_view::npos)
    return U"\a\x1B\f\n\r\t\v"[named];
  if (letter == '0') return TakeOctal();
  if (letter == 'c') return (Take() & ~kQuoted) ^ 0x40;
  if (letter == 'u') return TakeUnits();
  if (letter == 'x') {
    if (!TakeIf('{')) return TakeHex(2, 2);
    const char32_t code = TakeHex(1, SIZE_MAX);
    if (!TakeIf('}')) Fail("\\x{{ lacks its closing brace");
    return code;
  }
  if (letter < 0x80 && absl::ascii_isalnum(letter)) Fail("Java 8 has no \\{} in that place", static_cast<char>(letter));
  return letter;
}

char32_t PatternReader::TakeHex(size_t least, size_t most) {
  char32_t code = 0;
  size_t count = 0;
  for (; count < most && HexDigitValue(Peek()) >= 0; ++count) {
    code = code << 4 | HexDigitValue(Take());
    if (code > 0x10FFFF) Fail("\\x names a character past the end of Unicode");
  }
  if (count < least) Fail("\\x or \\u has too few hexadecimal digits");
  return code;
}

char32_t PatternReader::TakeOctal() {
  char32_t code = 0;
  size_t count = 0;
  for (; count < 3 && code < 040 && IsOneOf(Peek(), U"01234567"); ++count) code = code << 3 | (Take() - '0');
  if (count == 0) Fail("\\0 lacks its octal digits");
  return code;
}

char32_t PatternReader::TakeUnits() {
  const char32_t first = TakeHex(4, 4);
  if (!IsHighSurrogate(first) || PeekEscape() != 'u') return first;
  const size_t start = at_;
  SkipEscape();
  if (const char32_t second = TakeHex(4, 4); IsLowSurrogate(second)) return JoinSurrogates(first, second);
  at_ = start;
  return first;
}

Set PatternReader::TakeMember() {
  const bool starts_at_vertical_tab = PeekEscape() == 'v' && Raw(2) == '-';
  if (std::optional<Set> set = starts_at_vertical_tab ? std::nullopt : TakeEscapedSet()) return *set;
  const char32_t first = TakeLiteral();
  if (Peek() != '-' || Raw(1) == '[' || Raw(1) == ']') return sets::Single(first, flags.Folding());
  Take();
  const char32_t last = TakeLiteral();
  if (last < first) Fail("a range in a class runs backwards");
  names_all_pairs_ |= first <= 0x10000 && last == 0x10FFFF;
  return sets::Range(first, last, flags.Folding());
}

Set PatternReader::TakeClass() {
  Take();
  const bool negated = Raw() == '^' && TakeIf('^');
  Set set = TakeMembers(negated);
  Take();
  return set;
}

// Up to the closing bracket. In Java 8 a ^ negates only the plain members, and neither inner classes nor &&.
Set PatternReader::TakeMembers(bool negated) {
  if (++depth_ > kMostClassDepth) Fail("its classes nest more than {} deep", kMostClassDepth);
  Set set;
  Set plain;
  while (true) {
    const char32_t next = Peek();
    if (next == kEnd) Fail("a class lacks its closing bracket");
    const bool closes = next == ']' && !(set.empty() && plain.empty());
    const bool intersects = next == '&' && Raw(1) == '&';
    if (!closes && !intersects && next != '[') {
      plain += TakeMember();
      continue;
    }
    if (negated && !plain.empty()) {
      set = set.empty() ? sets::Complement(plain) : sets::Intersection(set, sets::Complement(plain));
    } else {
      set += plain;
    }
    plain.clear();
    if (closes) break;
    if (intersects) {
      set = set.empty() ? TakeRightSide() : sets::Intersection(set, TakeRightSide());
    } else {
      set += TakeClass();
    }
  }
  --depth_;
  return set;
}

// Java 8 forgets the inner classes that come before a plain member here.
Set PatternReader::TakeRightSide() {
  at_ += 2;
  Set set;
  while (Peek() != ']' && Peek() != '&') set = Peek() == '[' ? set + TakeClass() : TakeMembers(/*negated=*/false);
  if (set.empty()) Fail("&& in a class has nothing on its right");
  return set;
}

}  // namespace forager::engine
