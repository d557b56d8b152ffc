#include "hiveql/parser.h"

#include <algorithm>
#include <charconv>

#include "base/text.h"

namespace forager::hiveql {
namespace {

// Only the words that would make the grammar ambiguous. Hive reserves more, such as TABLE, DATE and BIGINT.
constexpr std::string_view kReserved[] = {
    "all",         "and",       "as",     "between", "by",      "case",      "cross",  "distinct", "div",    "else",
    "end",         "except",    "exists", "false",   "from",    "full",      "group",  "having",   "in",     "inner",
    "insert",      "intersect", "is",     "join",    "lateral", "left",      "like",   "minus",    "not",    "null",
    "on",          "or",        "order",  "outer",   "over",    "partition", "regexp", "right",    "rlike",  "select",
    "tablesample", "then",      "true",   "union",   "using",   "values",    "when",   "where",    "window", "with"};
static_assert(std::ranges::is_sorted(kReserved));

bool IsReserved(const Token& token) {
  return token.kind == Token::Kind::kWord && std::ranges::binary_search(kReserved, std::string_view(token.text));
}

std::string Describe(const Token& token) {
  if (token.kind == Token::Kind::kEnd) return "the end of the statement";
  return token.kind == Token::Kind::kString ? "the string " + Quote(token.text) : Quote(token.written);
}

}  // namespace

bool IsReservedInHive(std::string_view word) {
  constexpr std::string_view kFurther =
      " alter array authorization bigint binary boolean both cache cast char column commit conf constraint create cube"
      " current current_date current_timestamp cursor database date decimal delete describe double drop exchange"
      " extended external extract fetch float floor following for foreign function grant grouping if import int integer"
      " interval into less local macro map more none numeric of only out percent preceding precision preserve primary"
      " procedure range reads reduce references revoke rollback rollup row rows set smallint start sync table time"
      " timestamp to transform trigger truncate unbounded uniquejoin update user varchar views ";
  return std::ranges::binary_search(kReserved, word) ||
         kFurther.find(fmt::format(" {} ", word)) != std::string_view::npos;
}

Parser::Level::Level(Parser& parser) : parser_(parser), outer_deepest_(parser.deepest_) {
  parser_.deepest_ = parser_.depth_++;
  Wrap();
}

Parser::Level::~Level() {
  --parser_.depth_;
  parser_.deepest_ = std::max(parser_.deepest_, outer_deepest_);
}

void Parser::Level::Wrap() {
  if (++parser_.deepest_ > kMaxNesting) {
    FailAt(parser_.Here(), "this nests more than {} levels deep, counting each link of a chain of operators or joins",
           kMaxNesting);
  }
}

const Token& Parser::Take() {
  const Token& token = Peek();
  ++next_;
  return token;
}

size_t Parser::Match(std::string_view phrase, size_t ahead) const {
  for (size_t count = 1;; ++count) {
    const Token& token = Peek(ahead + count - 1);
    if (token.kind != Token::Kind::kWord && token.kind != Token::Kind::kSymbol) return 0;
    if (!phrase.starts_with(token.text)) return 0;
    if (phrase.size() == token.text.size()) return count;
    if (phrase[token.text.size()] != ' ') return 0;
    phrase.remove_prefix(token.text.size() + 1);
  }
}

bool Parser::AtAny(std::initializer_list<std::string_view> phrases, size_t ahead) const {
  return std::ranges::any_of(phrases, [&](std::string_view phrase) { return At(phrase, ahead); });
}

bool Parser::Accept(std::string_view phrase) {
  const size_t count = Match(phrase, 0);
  next_ += count;
  return count > 0;
}

bool Parser::AcceptAny(std::initializer_list<std::string_view> phrases) {
  return std::ranges::any_of(phrases, [&](std::string_view phrase) { return Accept(phrase); });
}

void Parser::Expect(std::string_view phrase) {
  if (Accept(phrase)) return;
  for (const std::string_view part : SplitAt(phrase, ' ')) {
    if (!Accept(part)) FailExpected(IsWordCharacter(part.front()) ? ToUpper(part) : Quote(part));
  }
}

bool Parser::AtName(size_t ahead) const {
  return At(Token::Kind::kQuotedName, ahead) || (At(Token::Kind::kWord, ahead) && !IsReserved(Peek(ahead)));
}

std::string Parser::Name(std::string_view what) {
  if (IsReserved(Peek())) {
    FailAt(Here(), "expected {}, found the keyword {}; write `{}` to use it as a name", what, ToUpper(Peek().text),
           Peek().text);
  }
  return AnyName(what);
}

std::string Parser::AnyName(std::string_view what) {
  if (!At(Token::Kind::kWord) && !At(Token::Kind::kQuotedName)) FailExpected(what);
  return Take().text;
}

std::string Parser::String(std::string_view what) {
  if (!At(Token::Kind::kString)) FailExpected(fmt::format("{} in quotes", what));
  std::string bytes;
  while (At(Token::Kind::kString)) bytes += Take().text;
  return bytes;
}

int64_t Parser::Integer(std::string_view what, int64_t least, int64_t most) {
  const std::string_view digits = Peek().written;
  int64_t value = 0;
  const auto [end, error] = std::from_chars(digits.begin(), digits.end(), value);
  if (error != std::errc() || end != digits.end() || value < least || value > most) {
    FailExpected(most == INT64_MAX ? std::string(what) : fmt::format("{} from {} to {}", what, least, most));
  }
  Take();
  return value;
}

void Parser::FailExpected(std::string_view what) const {
  FailAt(Here(), "expected {}, found {}", what, Describe(Peek()));
}

void Parser::FailUnsupported(std::string_view construct) const { FailAt(Here(), "{} is not supported", construct); }

void Parser::Refuse(std::initializer_list<std::string_view> phrases) const {
  for (const std::string_view phrase : phrases) {
    if (At(phrase)) FailUnsupported(ToUpper(phrase));
  }
}

}  // namespace forager::hiveql
