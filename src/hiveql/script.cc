#include "hiveql/script.h"

#include <algorithm>

#include "base/display.h"
#include "base/secrets.h"
#include "base/text.h"
#include "base/variables.h"
#include "hiveql/commands.h"
#include "hiveql/grammar.h"
#include "hiveql/lexer.h"

namespace forager::hiveql {
namespace {

bool ContinuesCharacter(char byte) { return (static_cast<uint8_t>(byte) & 0xC0) == 0x80; }

// The offset of the semicolon that ends the statement at `offset`, or of the end of the text.
size_t FindStatementEnd(std::string_view text, size_t offset) {
  offset = SkipBlanks(text, offset);
  if (const std::optional<Command> command = FindCommand(text.substr(offset))) return offset + command->size;
  while (offset < text.size() && text[offset] != ';') {
    if (text.substr(offset, 2) == "/*") return text.size();  // never closed
    offset = IsQuote(text[offset]) ? std::min(SkipQuoted(text, offset), text.size()) : offset + 1;
    offset = SkipBlanks(text, offset);
  }
  return offset;
}

std::optional<std::string> FindScriptVariable(const std::string& name, const Settings& settings) {
  const std::string rest = name.substr(name.find(':') + 1);
  if (name.starts_with("hiveconf:")) return settings.Find(rest);
  if (name.starts_with("env:")) return FindEnvironmentVariable(rest);
  if (name.starts_with("system:")) return settings.Has(name) ? settings.Find(name) : FindSystemProperty(rest);
  return settings.Find(name.starts_with(kVariablePrefix) ? name : std::string(kVariablePrefix) + name);
}

Expansion Substitute(std::string_view statement, Position position, const Settings& settings) {
  try {
    if (!settings.GetBool("hive.variable.substitute", true)) return {.text = std::string(statement)};
    return ExpandVariables(statement, [&](const std::string& name) { return FindScriptVariable(name, settings); });
  } catch (const Error& error) {
    throw ScriptError(position, error.what());
  }
}

// Nothing for a command that changes no result.
std::optional<Statement> ParseCommand(const Command& command, Position position) {
  if (command.kind == Command::Kind::kUnsupported) FailAt(position, "{} is not supported", command.name);
  const bool is_variable = Trim(command.argument).starts_with(kVariablePrefix);  // which may well hold a query
  if (command.runs_on && !is_variable)
    FailAt(position, "{} runs on into the next statement; end it with ';'", command.name);
  if (command.kind != Command::Kind::kSet) return std::nullopt;
  return Statement{.position = position, .body = ParseSet(command.argument, position)};
}

// The variables with no value that stand in strings, and not just in comments.
std::vector<std::string> UnsetInStrings(const Expansion& expansion, const Tokens& tokens) {
  constexpr size_t kMostNames = 10;
  std::vector<std::string> names;
  for (size_t i = 0; i < std::min(expansion.unset.size(), kMostNames); ++i) {
    const std::string written = "${" + expansion.unset[i] + "}";
    const auto holds = [&](const Token& token) { return token.written.find(written) != std::string_view::npos; };
    if (std::ranges::count(names, written) == 0 && std::ranges::any_of(tokens.list, holds)) names.push_back(written);
  }
  return names;
}

// The line with a caret under `offset`. A long line is cut to what lies near.
std::string PointAt(std::string_view line, size_t offset) {
  constexpr size_t kReach = 80;
  size_t begin = offset - std::min(offset, kReach);
  size_t end = std::min(line.size(), offset + kReach);
  while (begin < offset && ContinuesCharacter(line[begin])) ++begin;
  while (end > offset && end < line.size() && ContinuesCharacter(line[end])) --end;
  const auto shown = [&](size_t from, size_t to) {
    std::string part(line.substr(from, to - from));
    std::ranges::replace(part, '\t', ' ');
    return Printable(part);
  };
  const std::string before = (begin > 0 ? "..." : "") + shown(begin, offset);
  return fmt::format("  {}{}{}\n  {}^", before, shown(offset, end), end < line.size() ? "..." : "",
                     std::string(DisplayWidth(before), ' '));
}

}  // namespace

Script::Script(std::string name, std::string_view text) : name_(std::move(name)), line_starts_{0} {
  constexpr std::string_view kByteOrderMark = "\uFEFF";
  if (text.starts_with(kByteOrderMark)) text.remove_prefix(kByteOrderMark.size());
  for (size_t i = 0; i < text.size(); ++i) {
    if (text.substr(i, 2) == "\r\n") continue;
    text_ += text[i];
    if (text[i] == '\n') line_starts_.push_back(text_.size());
  }
}

std::optional<Statement> Script::Next(const Settings& settings) {
  std::vector<std::string> warnings;
  return ParseFrom(offset_, settings, warnings);
}

std::vector<std::string> Script::Check(Settings& settings, const std::function<void(const Statement&)>& foresee) const {
  if (text_.starts_with("\xFF\xFE") || text_.starts_with("\xFE\xFF")) {
    FailAt(0, "the script is in UTF-16; save it as UTF-8");
  }
  std::vector<std::string> warnings;
  size_t offset = offset_;
  while (const std::optional<Statement> statement = ParseFrom(offset, settings, warnings)) {
    if (foresee) foresee(*statement);
    const Set* set = std::get_if<Set>(&statement->body);
    if (set != nullptr && set->value) settings.Set(set->name, *set->value);
  }
  return warnings;
}

std::optional<Statement> Script::ParseFrom(size_t& offset, const Settings& settings,
                                           std::vector<std::string>& warnings) const {
  const std::string_view text = text_;
  while (offset < text.size()) {
    const size_t begin = offset;
    const size_t end = FindStatementEnd(text, begin);
    offset = end + 1;
    const Expansion expansion = Substitute(text.substr(begin, end - begin), SkipBlanks(text, begin), settings);
    const Locate locate = [&](size_t at) { return begin + expansion.SourceOffset(at); };
    const size_t start = SkipBlanks(expansion.text, 0);
    if (start == expansion.text.size()) continue;

    if (const std::optional<Command> command = FindCommand(std::string_view(expansion.text).substr(start))) {
      if (command->kind == Command::Kind::kExit) offset = text.size();
      if (std::optional<Statement> statement = ParseCommand(*command, locate(start))) return statement;
      continue;
    }
    Tokens tokens = Tokenize(expansion.text, locate);
    for (const std::string& name : UnsetInStrings(expansion, tokens)) {
      warnings.push_back(fmt::format("{}: {} is not set, so it stays as written", Where(locate(start)), name));
    }
    return ParseStatement(std::move(tokens));
  }
  return std::nullopt;
}

size_t Script::LineOf(Position position) const {
  return std::ranges::upper_bound(line_starts_, position) - line_starts_.begin();
}

std::string Script::Where(Position position) const {
  return fmt::format("{}{}line {}", name_, name_.empty() ? "" : ", ", LineOf(position));
}

std::string Script::Explain(const ScriptError& error) const {
  const Position position = std::min(error.position, text_.size());
  const size_t begin = line_starts_[LineOf(position) - 1];
  const std::string_view line = std::string_view(text_).substr(begin, text_.find('\n', begin) - begin);
  const std::string_view before = line.substr(0, position - begin);
  const size_t column = 1 + before.size() - std::ranges::count_if(before, ContinuesCharacter);
  return fmt::format("{}, column {}: {}\n{}", Where(position), column, error.what(),
                     PointAt(MaskSecrets(line), before.size()));
}

}  // namespace forager::hiveql
