// A cursor over one statement's tokens. The grammar is in the functions of hiveql/grammar.h.
#pragma once

#include <initializer_list>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "hiveql/lexer.h"

namespace forager::hiveql {

// Whether Hive needs backticks around this word, in lower case. forager needs them for fewer.
bool IsReservedInHive(std::string_view word);

// A *phrase* is keywords and symbols in lower case, with a blank between them: "if not exists", ". *".
class Parser {
 public:
  // One level of the tree, for as long as it is being parsed. Refuses a tree deeper than kMaxNesting.
  class Level {
   public:
    explicit Level(Parser& parser);
    Level(const Level&) = delete;
    Level& operator=(const Level&) = delete;
    ~Level();

    // All that this level has parsed so far becomes the child of a new node, as `a + b` does in `a + b + c`.
    void Wrap();

   private:
    Parser& parser_;
    int outer_deepest_;
  };

  // An OVER that names a window, which a later WINDOW clause defines.
  struct WindowUse {
    std::string name;
    Position position = 0;
    std::shared_ptr<Window> window;
  };

  explicit Parser(std::vector<Token> tokens) : tokens_(std::move(tokens)) {}

  const Token& Peek(size_t ahead = 0) const { return tokens_[std::min(next_ + ahead, tokens_.size() - 1)]; }
  Position Here() const { return Peek().position; }
  const Token& Take();

  bool At(Token::Kind kind, size_t ahead = 0) const { return Peek(ahead).kind == kind; }
  bool At(std::string_view phrase, size_t ahead = 0) const { return Match(phrase, ahead) > 0; }
  bool AtAny(std::initializer_list<std::string_view> phrases, size_t ahead = 0) const;
  bool Accept(std::string_view phrase);
  bool AcceptAny(std::initializer_list<std::string_view> phrases);
  void Expect(std::string_view phrase);

  // A name in backticks, or a word that is not reserved. `what` words the error: "a column name".
  bool AtName(size_t ahead = 0) const;
  std::string Name(std::string_view what);
  // Where no keyword can stand, as after a dot, reserved words are names too.
  std::string AnyName(std::string_view what);
  // A literal, joined with those that follow it.
  std::string String(std::string_view what);
  int64_t Integer(std::string_view what, int64_t least, int64_t most);

  // item, item, ...
  template <typename ParseItem>
  auto List(const ParseItem& parse_item) {
    std::vector<decltype(parse_item(*this))> items;
    do {
      items.push_back(parse_item(*this));
    } while (Accept(","));
    return items;
  }

  // (item, item, ...)
  template <typename ParseItem>
  auto Parenthesized(const ParseItem& parse_item) {
    Expect("(");
    auto items = List(parse_item);
    if (!Accept(")")) FailExpected("',' or ')'");
    return items;
  }

  [[noreturn]] void FailExpected(std::string_view what) const;
  [[noreturn]] void FailUnsupported(std::string_view construct) const;
  // Fails, naming the phrase, if one of these comes next.
  void Refuse(std::initializer_list<std::string_view> phrases) const;

  // Those of the query being parsed.
  std::vector<WindowUse>& WindowUses() { return window_uses_; }

  // Statement::functions, so far.
  std::vector<Expression>& Functions() { return functions_; }

 private:
  // The count of tokens in `phrase` if they come next, or 0.
  size_t Match(std::string_view phrase, size_t ahead) const;

  std::vector<Token> tokens_;
  size_t next_ = 0;
  int depth_ = 0;
  int deepest_ = 0;  // of the nodes under the innermost Level
  std::vector<WindowUse> window_uses_;
  std::vector<Expression> functions_;
};

}  // namespace forager::hiveql
