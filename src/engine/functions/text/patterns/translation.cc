#include "engine/functions/text/patterns/translation.h"

#include <absl/strings/ascii.h>

#include <vector>

#include "base/error.h"
#include "engine/functions/text/characters.h"
#include "engine/functions/text/patterns/reader.h"

namespace forager::engine {
namespace {

using Flags = PatternReader::Flags;

bool IsDigit(char32_t code) { return code >= '0' && code <= '9'; }

std::string_view Dot(const Flags& flags) {
  return flags.dot_all ? "(?s:.)" : flags.unix_lines ? R"([^\n])" : R"([^\n\r\x85\x{2028}\x{2029}])";
}

// No line starts at the end of the text, and none starts or ends between \r and \n.
std::string_view LineStart(const Flags& flags) {
  if (!flags.multiline) return R"((?:\A))";
  return flags.unix_lines ? R"((?:(?!\z)(?<![^\n])))"
                          : R"((?:(?!\z)(?:\A|(?<=[\n\x85\x{2028}\x{2029}])|(?<=\r)(?!\n))))";
}

std::string_view LineEnd(const Flags& flags, bool multiline) {
  if (flags.unix_lines) return multiline ? R"((?![^\n]))" : R"((?=\n?\z))";
  return multiline ? R"((?=\z|[\r\x85\x{2028}\x{2029}]|(?<!\r)\n))"
                   : R"((?=\z|(?:\r\n|[\r\x85\x{2028}\x{2029}]|(?<!\r)\n)\z))";
}

// Unlike \w, this knows the letters and digits of all scripts, and the accents that follow them.
std::string WordBoundary(const Flags& flags) {
  if (flags.unicode_classes)
    return fmt::format("(?(?={0})(?<!{0})|(?<={0}))", sets::AsPattern(sets::Predefined('w', /*unicode=*/true)));
  constexpr std::string_view kAfterLetter = R"((?<=[\p{L}\p{Nd}\p{Mn}])(?<=[\p{L}\p{Nd}]|[\p{L}\p{Nd}]\p{Mn}{1,8}))";
  return fmt::format(R"((?(?=[\p{{L}}\p{{Nd}}_])(?<!_)(?!{0})|(?:(?<=_)|{0}(?!\p{{Mn}}))))", kAfterLetter);
}

class Translator {
 public:
  explicit Translator(std::string_view java) : reader_(java) { result_.literal.emplace(); }

  TranslatedPattern Run() && {
    while (reader_.Peek() != PatternReader::kEnd) Step();
    if (!groups_.empty()) Fail("a group lacks its closing parenthesis");
    if (reader_.NeedsHalves())
      Fail(R"(forager cannot match half of a surrogate pair; name whole characters, as in [\x{{10000}}-\x{{10FFFF}}])");
    if (result_.literal == "") result_.literal.reset();
    return std::move(result_);
  }

 private:
  struct Group {
    Flags outer_flags;
    bool looks_behind = false;
    size_t groups_before = 0;
    size_t varying_before = 0;
    size_t start = 0;  // in the translation
  };

  void Emit(std::string_view pcre, bool repeatable = true) {
    result_.pcre += pcre;
    result_.literal.reset();
    repeatable_ = repeatable;
  }

  void Step() {
    const char32_t next = reader_.Peek();
    if (next == '[') return Emit(sets::AsPattern(reader_.TakeClass()));
    if (IsOneOf(next, U"*+?{")) return Quantifier();
    if (reader_.TakeIf('(')) return OpenGroup();
    if (reader_.TakeIf(')')) return CloseGroup();
    if (reader_.TakeIf('|')) return Emit("|", /*repeatable=*/false);
    if (reader_.TakeIf('.')) return Emit(Dot(reader_.flags));
    if (reader_.TakeIf('^')) return Emit(LineStart(reader_.flags));
    if (reader_.TakeIf('$')) return Emit(LineEnd(reader_.flags, reader_.flags.multiline));
    if (const std::optional<sets::Set> set = reader_.TakeEscapedSet()) return Emit(sets::AsPattern(*set));
    const char32_t escape = reader_.PeekEscape().value_or(0);
    if (!IsOneOf(escape, U"ABGRZbz123456789k")) return Literal();
    reader_.SkipEscape();
    Emit(IsDigit(escape) || escape == 'k' ? BackReference(escape) : Anchor(escape));
  }

  void Literal() {
    const char32_t code = reader_.TakeLiteral();
    const sets::Set set = sets::Single(code, reader_.flags.Folding());
    if (set != sets::Range(code, code) || code == kReplacementCharacter) return Emit(sets::AsPattern(set));
    result_.pcre += set;
    if (result_.literal) AppendCodePoint(*result_.literal, code);
    repeatable_ = true;
  }

  std::string Anchor(char32_t letter) {
    result_.uses_last_end |= letter == 'G';
    if (letter == 'b') return WordBoundary(reader_.flags);
    if (letter == 'B') return "(?!" + WordBoundary(reader_.flags) + ")";
    if (letter == 'Z') return std::string(LineEnd(reader_.flags, /*multiline=*/false));
    return letter == 'R' ? R"((?>\r\n|\v))" : fmt::format("(?:\\{})", static_cast<char>(letter));
  }

  // A number takes as many digits as still name a group.
  std::string BackReference(char32_t first) {
    size_t number = first - '0';
    if (first == 'k') {
      const std::string name = reader_.TakeIf('<') ? GroupName() : "";
      if (!result_.named_groups.contains(name)) Fail("\\k<{}> names no group before it", name);
      number = result_.named_groups[name];
    }
    while (first != 'k' && IsDigit(reader_.Peek()) && number * 10 + reader_.Peek() - '0' <= result_.group_count)
      number = number * 10 + reader_.Take() - '0';
    return fmt::format("(?{}:\\g{{{}}})", reader_.flags.ignore_case ? "i" : "", number);
  }

  std::string Digits() {
    std::string digits;
    while (IsDigit(reader_.Peek())) digits += static_cast<char>(reader_.Take());
    return digits;
  }

  // After another quantifier, or after nothing, Java lets a count repeat the empty text.
  void Quantifier() {
    std::string text(1, static_cast<char>(reader_.Take()));
    if (text == "{") {
      text += Digits();
      const bool has_least = text.size() > 1;
      if (reader_.TakeIf(',')) text += "," + Digits();
      if (!has_least || !reader_.TakeIf('}'))
        Fail(R"(a brace starts no count such as {{2,5}}; write \\{{ for a brace)");
      text += '}';
      if (!repeatable_) Emit("(?:)");
    } else if (!repeatable_) {
      Fail(R"({0} has nothing to repeat; write \\{0} for the sign itself)", text);
    }
    if (text.size() == 1 || text.find(',') != std::string::npos) ++varying_;
    // Under a possessive quantifier Java does not go back into an earlier round either.
    if (reader_.Peek() == '+' && last_group_.second == result_.pcre.size())
      result_.pcre.insert(last_group_.first, "(?>") += ')';
    if (reader_.Peek() == '?' || reader_.Peek() == '+') text += static_cast<char>(reader_.Take());
    Emit(text, /*repeatable=*/false);
  }

  std::string GroupName() {
    std::string name;
    while (reader_.Peek() < 0x80 && absl::ascii_isalnum(reader_.Peek())) name += static_cast<char>(reader_.Take());
    if (name.empty() || !reader_.TakeIf('>')) Fail("a group's name must be letters and digits between < and >");
    return name;
  }

  void OpenGroup() {
    Group group = {reader_.flags, false, result_.group_count, varying_, result_.pcre.size()};
    std::string opening = "(";
    if (!reader_.TakeIf('?')) {
      ++result_.group_count;
    } else if (const bool angle = reader_.TakeIf('<');
               reader_.Peek() == '=' || reader_.Peek() == '!' || (!angle && reader_.Peek() == '>')) {
      opening = fmt::format("(?{}{}", angle ? "<" : "", static_cast<char>(reader_.Take()));
      group.looks_behind = angle;
    } else if (angle) {
      const std::string name = GroupName();
      if (!result_.named_groups.emplace(name, ++result_.group_count).second) Fail("two groups are called {}", name);
    } else {
      ReadFlags();
      if (reader_.TakeIf(')')) return Emit("", /*repeatable=*/false);
      if (!reader_.TakeIf(':')) Fail("(? is followed by what Java does not know");
      opening = "(?:";
    }
    groups_.push_back(group);
    Emit(opening, /*repeatable=*/false);
  }

  void CloseGroup() {
    if (groups_.empty()) Fail(R"(a parenthesis closes no group; write \\) for the sign itself)");
    const Group group = groups_.back();
    groups_.pop_back();
    // Java tries the shortest text first, and PCRE2 the longest.
    if (group.looks_behind && result_.group_count > group.groups_before && varying_ > group.varying_before)
      Fail("forager cannot capture within a look-behind of varying length; write (?: for ( there");
    reader_.flags = group.outer_flags;
    Emit(")");
    last_group_ = {group.start, result_.pcre.size()};
  }

  // The flag c does nothing within a pattern.
  void ReadFlags() {
    Flags& flags = reader_.flags;
    for (bool on = true;; reader_.Take()) {
      const char32_t letter = reader_.Peek();
      if (!IsOneOf(letter, U"imsduUxc-")) return;
      if (letter == '-') on = false;
      if (letter == 'i') flags.ignore_case = on;
      if (letter == 'm') flags.multiline = on;
      if (letter == 's') flags.dot_all = on;
      if (letter == 'd') flags.unix_lines = on;
      if (letter == 'u' || letter == 'U') flags.unicode_case = on;
      if (letter == 'U') flags.unicode_classes = on;
      if (letter == 'x') flags.comments = on;
    }
  }

  PatternReader reader_;
  TranslatedPattern result_;
  std::vector<Group> groups_;
  std::pair<size_t, size_t> last_group_;  // where the last to close starts and ends in the translation
  size_t varying_ = 0;                    // quantifiers so far that allow several counts
  bool repeatable_ = false;
};

}  // namespace

TranslatedPattern TranslatePattern(std::string_view java) { return Translator(java).Run(); }

}  // namespace forager::engine
