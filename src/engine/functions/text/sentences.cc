// Text as sentences of words, cut where Java's BreakIterator cuts it. Each character is first reduced to a letter for
// its role, so that the rules are short patterns over those letters.
#include "base/text.h"
#include "engine/functions/text/binding.h"
#include "engine/functions/text/characters.h"
#include "engine/functions/text/patterns/pattern.h"

namespace forager::engine {
namespace {

// The role of a character that only clings to the one before it.
constexpr char kNoRole = 0;

bool IsMark(utf8proc_category_t category) {
  return category == UTF8PROC_CATEGORY_MN || category == UTF8PROC_CATEGORY_ME;
}
bool IsNumber(utf8proc_category_t category) {
  return category >= UTF8PROC_CATEGORY_ND && category <= UTF8PROC_CATEGORY_NO;
}

char RoleInSentence(char32_t code) {
  const utf8proc_category_t category = CategoryOf(code);
  if (IsLetter(category)) return category == UTF8PROC_CATEGORY_LL ? 'a' : 'A';
  if (IsMark(category) || category == UTF8PROC_CATEGORY_CF) return kNoRole;
  if (IsNumber(category)) return '0';
  if (category == UTF8PROC_CATEGORY_ZS || IsOneOf(code, U"\t\r\f\n\u2028")) return ' ';
  if (category == UTF8PROC_CATEGORY_PE || category == UTF8PROC_CATEGORY_PF) return ')';
  if (IsOneOf(code, U"\"'")) return 'q';
  if (IsOneOf(code, U"!?。！？")) return '!';
  if (IsOneOf(code, U".．")) return '.';
  if (IsOneOf(code, U"।॥")) return 'D';
  return code == 0x2029 ? 'P' : '(';
}

// A full stop counts only before a capital, or before signs that lead to a letter. If such signs run to the end of the
// text instead, Java makes a sentence of the full stop alone.
constexpr std::string_view kSentenceEnd = R"(P|D *|![!.)q]* *P?|\.[.)q]*(?: +(?=A)| *(?=[(qD]+[aA])))"
                                          R"(|(?:\.|.(?=\.))(?=[.)q]*+ *+[(qD]++\z))";

char RoleInWord(char32_t code) {
  const utf8proc_category_t category = CategoryOf(code);
  const auto within = [code](char32_t first, char32_t last) { return code >= first && code <= last; };
  if (code == U'々' || within(0x4E00, 0x9FA5) || within(0xF900, 0xFA2D)) return 'C';
  if (within(0x30A1, 0x30FA) || within(0x30FD, 0x30FE)) return 'K';
  if (within(0x3041, 0x3094) || within(0x309D, 0x309E)) return 'H';
  if (within(0x3099, 0x309C) || within(0x30FB, 0x30FC)) return 'k';
  if (IsLetter(category) || category == UTF8PROC_CATEGORY_MC) return 'a';
  if (IsNumber(category)) return '0';
  if (IsMark(category)) return 'm';
  if (category == UTF8PROC_CATEGORY_PD || category == UTF8PROC_CATEGORY_PC || IsOneOf(code, U"\u00AD‧")) return '-';
  if (category == UTF8PROC_CATEGORY_CF) return kNoRole;
  if (IsOneOf(code, U"\"'")) return 'q';
  if (IsOneOf(code, U",\u066B")) return ',';
  if (IsOneOf(code, U"%&¢\u066A‰‱")) return '%';
  if (IsOneOf(code, U"।॥")) return 'D';
  return code == '.' ? '.' : category == UTF8PROC_CATEGORY_SC || code == '#' ? '$' : ' ';
}

// Letters and numbers in turns, with single signs inside them; or a run of Chinese, katakana or hiragana.
std::string WordPattern() {
  constexpr std::string_view kLetters = "a[am]*+(?:[-.q]a[am]*+)*+D?";
  constexpr std::string_view kNumber = "0[0m]*+(?:[,.q]0[0m]*+)*+";
  return fmt::format("(?:{0}|[$.]?(?=0))(?:{1}{0})*+(?:{1}%?)?|[CKHk]m+|C+|k*K[Kk]*|k*H[Hk]*|k+|.", kLetters, kNumber);
}

class Cutter {
 public:
  Cutter(char (*role)(char32_t), std::string_view pattern) : role_(role), pattern_(pattern) {}

  // Cuts after each match. The result lasts until the next call.
  std::span<const std::string_view> Cut(std::string_view text) {
    roles_.clear();
    offsets_.clear();
    for (std::string_view rest = text; !rest.empty();) {
      const size_t offset = text.size() - rest.size();
      const char role = role_(TakeCharacter(rest).code);
      if (role == kNoRole) continue;
      roles_ += role;
      offsets_.push_back(offset);
    }
    offsets_.push_back(text.size());
    pieces_.clear();
    size_t start = 0;
    for (bool found = pattern_.Find(roles_); found; found = pattern_.FindNext()) {
      pieces_.push_back(text.substr(start, offsets_[pattern_.End()] - start));
      start = offsets_[pattern_.End()];
    }
    if (start < text.size()) pieces_.push_back(text.substr(start));
    return pieces_;
  }

 private:
  char (*role_)(char32_t);
  Pattern pattern_;
  std::string roles_;
  std::vector<size_t> offsets_;
  std::vector<std::string_view> pieces_;
};

bool IsWord(std::string_view piece) {
  const Character first = TakeCharacter(piece);
  return first.Units() == 1 && (IsLetter(CategoryOf(first.code)) || CategoryOf(first.code) == UTF8PROC_CATEGORY_ND);
}

void StoreSentences(std::string_view text, Vector& out, size_t row) {
  thread_local Cutter into_sentences(RoleInSentence, kSentenceEnd);
  thread_local Cutter into_words(RoleInWord, WordPattern());
  thread_local std::vector<std::string_view> words;
  const std::span<const std::string_view> sentences = into_sentences.Cut(text);
  const size_t first = GrowList(out, sentences.size());
  ListAt(out, row) = {first, sentences.size()};
  for (size_t i = 0; i < sentences.size(); ++i) {
    words.clear();
    std::ranges::copy_if(into_words.Cut(sentences[i]), std::back_inserter(words), IsWord);
    StoreTexts(ListItems(out), first + i, words);
  }
}

// Java has the same rules for every language but Thai.
Scalar Sentences(Call& call) {
  return Apply(call.name, Type::Array(Type::Array({TypeKind::kString})), AsTexts(call),
               [](Vectors in, size_t count, Vector& out) {
                 RowByRow([in](Vectors, size_t row, Vector& lists) {
                   if (in.size() > 1 && EqualsIgnoreCase(BytesOrNull(in[1], row).value_or(""), "th"))
                     Fail("sentences cannot take the language th, since forager has no dictionary of Thai");
                   StoreSentences(BytesAt(in[0], row), lists, row);
                 })(in.first(1), count, out);
               });
}

constexpr Function kFunctions[] = {{"sentences", "text, [language], [country]", Sentences}};

}  // namespace

std::span<const Function> SentenceFunctions() { return kFunctions; }

}  // namespace forager::engine
