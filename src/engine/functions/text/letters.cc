// Functions that look at letters: their case, their sound, and how many differ.
#include <absl/strings/ascii.h>

#include <numeric>

#include "base/cancel.h"
#include "engine/functions/text/binding.h"
#include "engine/functions/text/characters.h"
#include "types/char_padding.h"
#include "types/scalars.h"

namespace forager::engine {
namespace {

using enum TypeKind;

template <bool kUpper>
Scalar ChangeCase(Call& call) {
  const Type type = call.arguments[0].type.IsText() ? PaddedTo(0, call.arguments[0].type) : Type{kString};
  call.name = kUpper ? "upper" : "lower";
  return Rewriting(call, type, [most = type.length](std::string_view text, std::string& changed) {
    kUpper ? AppendUpperCase(changed, text) : AppendLowerCase(changed, text);
    if (most > 0) changed.resize(CutToLength(changed, most).size());
  });
}

// Java's white space, which has no blank that forbids a line break.
bool IsWhitespace(char32_t code) {
  if (code < 0x80) return (code >= '\t' && code <= '\r') || (code >= 0x1C && code <= ' ');
  const utf8proc_category_t category = CategoryOf(code);
  return category >= UTF8PROC_CATEGORY_ZS && category <= UTF8PROC_CATEGORY_ZP && code != 0xA0 && code != 0x2007 &&
         code != 0x202F;
}

void Capitalize(std::string_view text, std::string& out) {
  thread_local std::string lower;
  lower.clear();
  AppendLowerCase(lower, text);
  text = lower;
  for (bool starts_word = true; !text.empty();) {
    const Character letter = TakeCharacter(text);
    if (letter.code < 0x80) {
      out += starts_word ? absl::ascii_toupper(letter.code) : letter.bytes.front();
    } else if (starts_word && letter.IsValid() && letter.Units() == 1) {
      AppendCodePoint(out, TitleLetter(letter.code));
    } else {
      out += letter.bytes;
    }
    starts_word = IsWhitespace(letter.code);
  }
}

Scalar InitialCapitals(Call& call) { return Rewriting(call, {kString}, Capitalize); }

// False if it comes upon a letter that English lacks.
bool WriteSoundex(std::string_view text, std::string& code) {
  constexpr std::string_view kSounds = "01230120022455012623010202";  // of A to Z
  constexpr size_t kLength = 4;
  thread_local std::string upper;
  upper.clear();
  AppendUpperCase(upper, text);
  text = upper;
  for (char last = 0; !text.empty() && code.size() < kLength;) {
    const char32_t letter = TakeCharacter(text).code;
    if (letter > 0xFFFF || !IsLetter(CategoryOf(letter))) continue;
    if (letter > 'Z') return false;
    const char sound = kSounds[letter - 'A'];
    if (code.empty()) {
      code += static_cast<char>(letter);
    } else if (letter == 'H' || letter == 'W') {
      continue;
    } else if (sound != '0' && sound != last) {
      code += sound;
    }
    last = sound;
  }
  if (!code.empty()) code.resize(kLength, '0');
  return true;
}

Scalar Soundex(Call& call) { return Rewriting(call, {kString}, WriteSoundex); }

void ReadUnits(std::string_view text, std::u16string& units) {
  units.clear();
  while (!text.empty()) {
    const char32_t code = TakeCharacter(text).code;
    if (code > 0xFFFF) units += static_cast<char16_t>(0xD7C0 + (code >> 10));
    units += static_cast<char16_t>(code > 0xFFFF ? 0xDC00 + (code & 0x3FF) : code);
  }
}

int32_t CountEdits(std::u16string_view a, std::u16string_view b) {
  thread_local std::vector<int32_t> row;
  row.resize(b.size() + 1);
  int32_t* costs = row.data();
  std::iota(row.begin(), row.end(), 0);
  for (const char16_t unit : a) {
    if (b.size() > 1000) CheckCancelled();
    int32_t diagonal = costs[0];
    int32_t left = ++costs[0];
    for (size_t j = 0; j < b.size(); ++j) {
      const int32_t above = costs[j + 1];
      costs[j + 1] = left = std::min(std::min(diagonal + (unit == b[j] ? 0 : 1), above + 1), left + 1);
      diagonal = above;
    }
  }
  return row.back();
}

// Myers's algorithm, which keeps the steps between the costs of a column in two words. `b` has 1 to 64 characters.
int32_t CountEditsInAscii(std::string_view a, std::string_view b) {
  std::array<uint64_t, 128> places{};
  for (size_t i = 0; i < b.size(); ++i) places[b[i]] |= uint64_t{1} << i;
  uint64_t rises = ~uint64_t{0};
  uint64_t falls = 0;
  for (const char c : a) {
    const uint64_t same = (((places[c] & rises) + rises) ^ rises) | places[c] | falls;
    const uint64_t rises_across = (falls | ~(same | rises)) << 1 | 1;
    const uint64_t falls_across = (same & rises) << 1;
    rises = falls_across | ~(same | rises_across);
    falls = same & rises_across;
  }
  return a.size() + std::popcount(rises << (64 - b.size())) - std::popcount(falls << (64 - b.size()));
}

int32_t Distance(std::string_view a, std::string_view b) {
  if (a.size() < b.size()) std::swap(a, b);
  if (!b.empty() && b.size() <= 64 && IsAsciiText(a) && IsAsciiText(b)) return CountEditsInAscii(a, b);
  thread_local std::array<std::u16string, 2> units;
  ReadUnits(a, units[0]);
  ReadUnits(b, units[1]);
  return CountEdits(units[0], units[1]);
}

Scalar Levenshtein(Call& call) {
  return Apply(call.name, {kInt}, AsTexts(call), RowByRow([](Vectors in, size_t row, Vector& out) {
                 Elements<int32_t>(out)[row] = Distance(BytesAt(in[0], row), BytesAt(in[1], row));
               }));
}

constexpr Function kFunctions[] = {
    {"upper", "text", ChangeCase<true>},         {"ucase", "text", ChangeCase<true>},
    {"lower", "text", ChangeCase<false>},        {"lcase", "text", ChangeCase<false>},
    {"initcap", "text", InitialCapitals},        {"soundex", "text", Soundex},
    {"levenshtein", "text, other", Levenshtein},
};

}  // namespace

std::span<const Function> LetterFunctions() { return kFunctions; }

}  // namespace forager::engine
