#include "engine/functions/text/json_document.h"

#include <absl/container/flat_hash_map.h>
#include <absl/container/inlined_vector.h>

#include "base/error.h"
#include "base/text.h"
#include "engine/functions/text/characters.h"
#include "types/scalars.h"

namespace forager::engine {
namespace {

constexpr size_t kMostDepth = 1000;

constexpr std::string_view kEscapeLetters = "btnfr\"\\";
constexpr std::string_view kEscaped = "\b\t\n\f\r\"\\";

// The first quote or backslash, or `end`.
const char* FindStringSign(const char* at, const char* end) {
  constexpr uint64_t kOnes = 0x0101'0101'0101'0101;
  const auto zeros = [](uint64_t word) { return (word - kOnes) & ~word & kOnes << 7; };
  for (; end - at >= 8; at += 8) {
    const auto word = Load<uint64_t>(at);
    if (const uint64_t found = zeros(word ^ kOnes * '"') | zeros(word ^ kOnes * '\\'))
      return at + std::countr_zero(found) / 8;
  }
  while (at < end && *at != '"' && *at != '\\') ++at;
  return at;
}

void AppendQuoted(std::string& out, std::string_view text) {
  out += '"';
  for (const char c : text) {
    if (static_cast<uint8_t>(c) >= ' ' && c != '"' && c != '\\') {
      out += c;
    } else if (const size_t known = kEscaped.find(c); known != std::string_view::npos) {
      out.append({'\\', kEscapeLetters[known]});
    } else {
      AppendHexDigits(out += "\\u00", {&c, 1}, /*upper=*/true);
    }
  }
  out += '"';
}

}  // namespace

// Each method gives false for what is not valid. The NUL after the text ends every loop but that over a string.
class JsonDocument::Parser {
 public:
  explicit Parser(JsonDocument& document)
      : document_(document), at_(document.text_.data()), end_(at_ + document.text_.size()) {}

  bool Root() { return (Peek() == '{' || Peek() == '[') && Any(0); }

 private:
  char Peek() {
    while (*at_ <= ' ' && (*at_ == ' ' || *at_ == '\n' || *at_ == '\r' || *at_ == '\t')) ++at_;
    return *at_;
  }

  bool Skip(char sign) {
    if (*at_ != sign) return false;
    ++at_;
    return true;
  }

  bool Take(char sign) { return Peek() == sign && Skip(sign); }

  bool Add(Kind kind, size_t begin, size_t size, bool escaped) {
    const auto after = static_cast<Value>(document_.nodes_.size() + 1);
    document_.nodes_.push_back({static_cast<uint32_t>(begin), static_cast<uint32_t>(size), after, kind, escaped});
    return true;
  }

  bool Add(Kind kind, const char* begin) { return Add(kind, begin - document_.text_.data(), at_ - begin, false); }

  bool Any(size_t depth) {
    switch (Peek()) {
      case '"':
        return String();
      case '{':
      case '[':
        return Container(depth);
      case 't':
        return Word("true", Kind::kBoolean);
      case 'f':
        return Word("false", Kind::kBoolean);
      case 'n':
        return Word("null", Kind::kNull);
      default:
        return Number();
    }
  }

  bool Container(size_t depth) {
    if (depth == kMostDepth)
      Fail("the JSON {} nests more than {} deep", Quote(document_.text_), WithCommas(kMostDepth));
    const bool is_object = *at_ == '{';
    const char closing = is_object ? '}' : ']';
    const size_t node = document_.nodes_.size();
    Add(is_object ? Kind::kObject : Kind::kArray, at_++);
    if (Take(closing)) return true;
    do {
      if (is_object && !(Peek() == '"' && String() && Take(':'))) return false;
      if (!Any(depth + 1)) return false;
    } while (Take(','));
    document_.nodes_[node].after = document_.nodes_.size();
    return Take(closing);
  }

  bool Word(std::string_view word, Kind kind) {
    if (!std::string_view(at_, end_).starts_with(word)) return false;
    return Add(kind, std::exchange(at_, at_ + word.size()));
  }

  bool Digits() {
    const char* begin = at_;
    while (*at_ >= '0' && *at_ <= '9') ++at_;
    return at_ > begin;
  }

  bool Number() {
    const char* begin = at_;
    Skip('-');
    if (!Skip('0') && !Digits()) return false;
    const char* whole_end = at_;
    if (Skip('.') && !Digits()) return false;
    if (Skip('e') || Skip('E')) {
      if (!Skip('+')) Skip('-');
      if (!Digits()) return false;
    }
    return Add(at_ == whole_end ? Kind::kInteger : Kind::kReal, begin);
  }

  bool String() {
    const char* begin = ++at_;
    at_ = FindStringSign(at_, end_);
    if (*at_ == '"') return Add(Kind::kString, begin) && Skip('"');
    std::string& out = document_.unescaped_;
    const size_t start = out.size();
    out.append(begin, at_ - begin);
    while (Skip('\\')) {
      if (at_ == end_ || !Escape(out)) return false;
      begin = std::exchange(at_, FindStringSign(at_, end_));
      out.append(begin, at_ - begin);
    }
    return Skip('"') && Add(Kind::kString, start, out.size() - start, true);
  }

  std::optional<char32_t> UnitAt(const char* digits) const {
    char32_t unit = 0;
    for (int i = 0; i < 4; ++i) {
      if (HexDigitValue(digits[i]) < 0) return std::nullopt;
      unit = unit << 4 | HexDigitValue(digits[i]);
    }
    return unit;
  }

  bool Escape(std::string& out) {
    if (!Skip('u')) {
      const size_t known = kEscapeLetters.find(*at_);
      out += known == std::string_view::npos ? *at_ : kEscaped[known];
      ++at_;
      return true;
    }
    std::optional<char32_t> code = UnitAt(at_);
    if (!code) return false;
    at_ += 4;
    if (IsHighSurrogate(*code) && at_[0] == '\\' && at_[1] == 'u' && IsLowSurrogate(UnitAt(at_ + 2).value_or(0))) {
      code = JoinSurrogates(*code, *UnitAt(at_ + 2));
      at_ += 6;
    }
    AppendCodePoint(out, *code);
    return true;
  }

  JsonDocument& document_;
  const char* at_;
  const char* end_;
};

bool JsonDocument::Read(std::string_view text) {
  if (text == text_) return !nodes_.empty();
  text_ = text;
  unescaped_.clear();
  nodes_.clear();
  try {
    if (!Parser(*this).Root()) nodes_.clear();
  } catch (...) {
    *this = {};
    throw;
  }
  return !nodes_.empty();
}

inline std::string_view JsonDocument::TextOf(Value value) const {
  const Node& node = nodes_[value];
  return {(node.escaped ? unescaped_ : text_).data() + node.begin, node.size};
}

std::optional<JsonDocument::Value> JsonDocument::Member(Value object, std::string_view key) const {
  if (KindOf(object) != Kind::kObject) return std::nullopt;
  std::optional<Value> found;
  for (Value name = object + 1; name < After(object); name = After(name + 1)) {
    if (TextOf(name) == key) found = name + 1;
  }
  return found && KindOf(*found) != Kind::kNull ? found : std::nullopt;
}

void JsonDocument::AppendText(std::string& out, Value value) const {
  const std::string_view text = TextOf(value);
  if (KindOf(value) >= Kind::kArray) return AppendJson(out, value);
  if (KindOf(value) == Kind::kReal) return AppendDouble(out, ParseDouble(text).value_or(0));
  out += KindOf(value) == Kind::kInteger && text == "-0" ? "0" : text;
}

void JsonDocument::AppendJson(std::string& out, Value value) const {
  if (KindOf(value) == Kind::kString) return AppendQuoted(out, TextOf(value));
  if (KindOf(value) == Kind::kObject) return AppendObject(out, value);
  if (KindOf(value) == Kind::kArray) {
    out += '[';
    for (Value item = value + 1; item < After(value); item = After(item))
      AppendJson(item > value + 1 ? out += ',' : out, item);
    out += ']';
    return;
  }
  const size_t start = out.size();
  AppendText(out, value);
  if (out.ends_with("Infinity")) out.insert(start, 1, '"') += '"';
}

// A key that comes again keeps its first place and takes its last value.
void JsonDocument::AppendObject(std::string& out, Value object) const {
  constexpr size_t kFew = 24;
  absl::InlinedVector<Value, kFew> names;
  absl::flat_hash_map<std::string_view, size_t> later_places;
  for (Value name = object + 1; name < After(object); name = After(name + 1)) {
    const size_t few = std::min(names.size(), kFew);
    size_t place = 0;
    while (place < few && TextOf(names[place]) != TextOf(name)) ++place;
    if (place == kFew) place = later_places.emplace(TextOf(name), names.size()).first->second;
    (place < names.size() ? names[place] : names.emplace_back()) = name;
  }
  out += '{';
  for (const Value name : names) {
    if (name != names.front()) out += ',';
    AppendQuoted(out, TextOf(name));
    AppendJson(out += ':', name + 1);
  }
  out += '}';
}

}  // namespace forager::engine
