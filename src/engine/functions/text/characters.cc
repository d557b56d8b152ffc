#include "engine/functions/text/characters.h"

#include <absl/strings/ascii.h>

#include <algorithm>
#include <array>
#include <span>

namespace forager::engine {
namespace {

constexpr char32_t kDottedI = U'İ';

// Whether Java 8, which knows Unicode 6.2, leaves this letter alone although Unicode now gives it another case.
bool GotCaseLater(char32_t code) {
  constexpr std::pair<char32_t, char32_t> kRanges[] = {
      {0xDF, 0xDF},     {0x19B, 0x19B},   {0x25C, 0x25C},     {0x261, 0x261},   {0x264, 0x264},   {0x26A, 0x26A},
      {0x26C, 0x26C},   {0x282, 0x282},   {0x287, 0x287},     {0x29D, 0x29E},   {0x37F, 0x37F},   {0x3F3, 0x3F3},
      {0x528, 0x52F},   {0x10D0, 0x1CBF}, {0x1D8E, 0x1D8E},   {0x2C2F, 0x2C2F}, {0x2C5F, 0x2C5F}, {0xA698, 0xA69B},
      {0xA794, 0xA79F}, {0xA7AB, 0xABBF}, {0x104B0, 0x10FFFF}};
  return std::ranges::any_of(kRanges, [code](auto range) { return code >= range.first && code <= range.second; });
}

// A quick test for Chinese and Japanese.
bool IsInCaselessBlocks(char32_t code) { return code >= 0x2E00 && code < 0xA640; }

char32_t Mapped(char32_t code, utf8proc_int32_t (*map)(utf8proc_int32_t)) {
  if (IsInCaselessBlocks(code)) return code;
  const char32_t other = map(static_cast<int32_t>(code));
  return other == code || GotCaseLater(code) ? code : other;
}

// A letter that becomes several, such as ß, becomes the capitals of what it folds to.
void AppendCapitals(std::string& out, const Character& letter) {
  std::array<utf8proc_int32_t, 3> folded{};
  const auto count = IsInCaselessBlocks(letter.code) || letter.code == kDottedI || letter.code == U'ẞ'
                         ? 1
                         : utf8proc_decompose_char(static_cast<int32_t>(letter.code), folded.data(), folded.size(),
                                                   UTF8PROC_CASEFOLD, nullptr);
  if (count > 1) {
    for (const utf8proc_int32_t part : std::span(folded).first(count)) AppendCodePoint(out, UpperLetter(part));
  } else if (const char32_t upper = UpperLetter(letter.code); upper != letter.code) {
    AppendCodePoint(out, upper);
  } else {
    out += letter.bytes;
  }
}

bool HasCase(char32_t code) {
  const utf8proc_category_t category = CategoryOf(code);
  return category >= UTF8PROC_CATEGORY_LU && category <= UTF8PROC_CATEGORY_LT;
}

// Whether a word goes on over this character, given the text after it.
bool ContinuesWord(char32_t code, std::string_view rest) {
  const utf8proc_category_t category = CategoryOf(code);
  const bool joins = IsOneOf(code, U".'\"") || category == UTF8PROC_CATEGORY_PC || category == UTF8PROC_CATEGORY_PD;
  if (joins) return !rest.empty() && IsLetter(CategoryOf(TakeCharacter(rest).code));
  return category >= UTF8PROC_CATEGORY_LU && category <= UTF8PROC_CATEGORY_NO && !IsInCaselessBlocks(code);
}

bool WordHasCaseAhead(std::string_view rest) {
  while (!rest.empty()) {
    const char32_t code = TakeCharacter(rest).code;
    if (HasCase(code)) return true;
    if (!ContinuesWord(code, rest)) break;
  }
  return false;
}

void AppendAsciiInCase(std::string& out, std::string_view text, char first_to_change) {
  const size_t start = out.size();
  out += text;
  for (char& c : std::span(out).subspan(start)) c ^= static_cast<uint8_t>(c - first_to_change) < 26 ? 0x20 : 0;
}

}  // namespace

// A broken sequence ends before the first byte that does not fit it.
Character FirstWideCharacter(std::string_view text) {
  const auto lead = static_cast<uint8_t>(text[0]);
  if (lead < 0xC2 || lead > 0xF4) return {kReplacementCharacter, text.substr(0, 1)};
  const size_t size = std::countl_one(lead);
  uint8_t least = lead == 0xE0 ? 0xA0 : lead == 0xF0 ? 0x90 : 0x80;
  uint8_t most = lead == 0xF4 ? 0x8F : 0xBF;
  char32_t code = lead & 0x7F >> size;
  for (size_t i = 1; i < size; ++i, least = 0x80, most = 0xBF) {
    const uint8_t byte = i < text.size() ? text[i] : 0;
    if (byte < least || byte > most) return {kReplacementCharacter, text.substr(0, i)};
    code = code << 6 | (byte & 0x3F);
  }
  return {IsHighSurrogate(code) || IsLowSurrogate(code) ? kReplacementCharacter : code, {text.data(), size}};
}

void AppendCodePoint(std::string& out, char32_t code) {
  if (code < 0x80) return out.push_back(static_cast<char>(code));
  if (IsHighSurrogate(code) || IsLowSurrogate(code)) return out.push_back('?');
  char bytes[4];
  out.append(bytes, utf8proc_encode_char(static_cast<int32_t>(code), reinterpret_cast<uint8_t*>(bytes)));
}

void AppendRepaired(std::string& out, std::string_view text) {
  while (!text.empty()) AppendCodePoint(out, TakeCharacter(text).code);
}

size_t CountUnits(std::string_view text) {
  if (IsAsciiText(text)) return text.size();
  size_t count = 0;
  while (!text.empty()) count += TakeCharacter(text).Units();
  return count;
}

void AppendUnits(std::string& out, std::string_view text, size_t first, size_t count) {
  const size_t end = first + count;
  if (IsAsciiText(text.substr(0, end))) {
    out += text.substr(std::min(first, text.size()), count);
    return;
  }
  for (size_t at = 0; at < end && count > 0 && !text.empty();) {
    const Character character = TakeCharacter(text);
    const size_t next = at + character.Units();
    if (next > first) out += at >= first && next <= end ? character.bytes : "?";
    at = next;
  }
}

void AppendHexDigits(std::string& out, std::string_view bytes, bool upper) {
  const char* digits = upper ? kUpperHexDigits : "0123456789abcdef";
  out.resize(out.size() + 2 * bytes.size());
  char* to = &out[out.size() - 2 * bytes.size()];
  for (const char byte : bytes) {
    *to++ = digits[static_cast<uint8_t>(byte) >> 4];
    *to++ = digits[byte & 15];
  }
}

char32_t UpperLetter(char32_t code) { return Mapped(code, utf8proc_toupper); }
char32_t LowerLetter(char32_t code) { return Mapped(code, utf8proc_tolower); }
char32_t TitleLetter(char32_t code) { return Mapped(code, utf8proc_totitle); }

void AppendUpperCase(std::string& out, std::string_view text) {
  if (IsAsciiText(text)) return AppendAsciiInCase(out, text, 'a');
  while (!text.empty()) {
    const Character letter = TakeCharacter(text);
    letter.code < 0x80 ? out.push_back(absl::ascii_toupper(letter.code)) : AppendCapitals(out, letter);
  }
}

void AppendLowerCase(std::string& out, std::string_view text) {
  if (IsAsciiText(text)) return AppendAsciiInCase(out, text, 'A');
  const bool has_sigma = text.find("Σ") != std::string_view::npos;
  for (bool word_has_case = false; !text.empty();) {
    const Character letter = TakeCharacter(text);
    if (letter.code == U'Σ' && word_has_case && !WordHasCaseAhead(text)) {
      out += "ς";
    } else if (letter.code == kDottedI) {
      out += "i\u0307";
    } else if (const char32_t lower = LowerLetter(letter.code); lower != letter.code) {
      AppendCodePoint(out, lower);
    } else {
      out += letter.bytes;
    }
    if (has_sigma) word_has_case = HasCase(letter.code) || (word_has_case && ContinuesWord(letter.code, text));
  }
}

}  // namespace forager::engine
