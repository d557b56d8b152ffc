#include "jobs/bitsail/row_key.h"

#include "base/text.h"
#include "hiveql/printing.h"

namespace forager::jobs::bitsail {
namespace {

constexpr int kDeepest = 20;

// As Java splits: with no empty parts at the end. One _ at the start only parts the text from what came before.
std::vector<std::string_view> Literals(std::string_view text) {
  std::vector<std::string_view> parts = SplitAt(text.substr(text.starts_with('_') ? 1 : 0), '_');
  while (!parts.empty() && parts.back().empty()) parts.pop_back();
  return parts;
}

size_t ClosingBracket(std::string_view text, size_t open) {
  for (size_t depth = 0, i = open; i < text.size(); ++i) {
    depth += text[i] == '(' ? 1 : text[i] == ')' ? -1 : 0;
    if (depth == 0) return i;
  }
  Fail("a ( does not close");
}

class Parser {
 public:
  explicit Parser(const std::function<std::string(const std::string&)>& column) : column_(column) {}

  std::string Key(std::string_view text) const {
    std::vector<std::string> items;
    if (text.starts_with('_')) {
      items.emplace_back("''");
      text.remove_prefix(1);
    }
    AddItems(text, 0, items);
    if (text.ends_with('_')) items.emplace_back("''");
    return Joined(items);
  }

 private:
  static std::string Joined(const std::vector<std::string>& items) {
    return items.size() == 1 ? items[0] : fmt::format("concat({})", Join(items, ", '_', "));
  }

  void AddItems(std::string_view text, int depth, std::vector<std::string>& items) const {
    if (text.find('(') == std::string_view::npos)
      Fail("{} has no column; write one as $(family:qualifier)", Quote(text));
    if (depth > kDeepest) Fail("it nests more than {} levels deep", kDeepest);
    for (size_t open = 0; (open = text.find('(')) != std::string_view::npos;) {
      const size_t close = ClosingBracket(text, open);
      std::vector<std::string_view> literals = Literals(text.substr(0, open));
      if (literals.empty()) Fail("a ( follows neither $ nor md5");
      const std::string_view function = literals.back();
      literals.pop_back();
      AddLiterals(literals, items);
      items.push_back(Call(function, text.substr(open + 1, close - open - 1), depth));
      text.remove_prefix(close + 1);
    }
    AddLiterals(Literals(text), items);
  }

  static void AddLiterals(const std::vector<std::string_view>& literals, std::vector<std::string>& items) {
    for (const std::string_view literal : literals) items.push_back(hiveql::ToLiteral(literal));
  }

  std::string Call(std::string_view function, std::string_view argument, int depth) const {
    if (function == "$" || EqualsIgnoreCase(function, "string")) return column_(std::string(argument));
    if (!EqualsIgnoreCase(function, "md5"))
      Fail("{} is neither $ nor md5; only _ may join text to one of these", Quote(function));
    std::vector<std::string> items;
    AddItems(argument, depth + 1, items);
    return fmt::format("md5({})", Joined(items));
  }

  const std::function<std::string(const std::string&)>& column_;
};

}  // namespace

std::string RowKeyExpression(const Node& key, const std::function<std::string(const std::string&)>& column) {
  const std::string& text = key.Text();
  return WithContext(fmt::format("{} is {}", key.Path(), Quote(text, 200)), [&] { return Parser(column).Key(text); });
}

}  // namespace forager::jobs::bitsail
