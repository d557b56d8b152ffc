#include "hiveql/commands.h"

#include <algorithm>

#include "base/text.h"
#include "hiveql/lexer.h"

namespace forager::hiveql {
namespace {

using Kind = Command::Kind;

constexpr size_t kNowhere = std::string_view::npos;

struct KnownCommand {
  std::string_view name;
  Kind kind;
};

constexpr KnownCommand kCommands[] = {
    {"SET", Kind::kSet},   {"RESET", Kind::kReset}, {"SOURCE", Kind::kSource},         {"DFS", Kind::kDfs},
    {"EXIT", Kind::kExit}, {"QUIT", Kind::kExit},   {"ANALYZE TABLE", Kind::kIgnored},
};
constexpr KnownCommand kResourceCommands[] = {{"ADD", Kind::kAdd}, {"LIST", Kind::kList}, {"DELETE", Kind::kDelete}};
constexpr std::string_view kResources[] = {"FILE", "JAR", "ARCHIVE"};

// The offset after the words of `name`, if `text` has them from `end` on.
std::optional<size_t> MatchWords(std::string_view text, std::string_view name, size_t end = 0) {
  for (const std::string_view word : SplitAt(name, ' ')) {
    const size_t begin = SkipBlanks(text, end);
    end = std::find_if_not(text.begin() + begin, text.end(), IsWordCharacter) - text.begin();
    if (!EqualsIgnoreCase(text.substr(begin, end - begin), word)) return std::nullopt;
  }
  return end;
}

// Without its argument.
std::optional<Command> MatchName(std::string_view text) {
  if (text.starts_with('!')) return Command{.kind = Kind::kProgram, .name = "the ! command", .size = 1};
  for (const auto& [name, kind] : kCommands) {
    if (const auto end = MatchWords(text, name)) return Command{.kind = kind, .name = std::string(name), .size = *end};
  }
  for (const auto& [verb, kind] : kResourceCommands) {
    const std::optional<size_t> verb_end = MatchWords(text, verb);
    if (!verb_end) continue;
    for (const std::string_view resource : kResources) {
      std::optional<size_t> end = MatchWords(text, resource, *verb_end);
      if (!end) end = MatchWords(text, std::string(resource) + "S", *verb_end);
      if (end) return Command{kind, fmt::format("{} {}", verb, resource), resource, "", *end};
    }
  }
  return std::nullopt;
}

// Only after a blank, and never among a program's flags.
bool OpensComment(std::string_view text, size_t offset, Kind kind) {
  const std::string_view rest = text.substr(offset);
  return rest.starts_with("--") && Trim(text.substr(offset - 1, 1)).empty() && kind != Kind::kProgram &&
         !rest.starts_with("--ignore-fail-on-non-empty");
}

// Quotes hide a semicolon only if they close on their line.
std::string ReadArgument(std::string_view text, Kind kind, size_t& i) {
  std::string argument;
  size_t line_end = 0;
  while (i < text.size() && text[i] != ';') {
    if (line_end <= i) line_end = std::find(text.begin() + i + 1, text.end(), '\n') - text.begin();
    const size_t quoted_end = IsQuote(text[i]) ? SkipQuoted(text.substr(0, line_end), i) : kNowhere;
    if (OpensComment(text, i, kind)) {
      i = line_end;
    } else if (quoted_end != kNowhere) {
      argument += text.substr(i, quoted_end - i);
      i = quoted_end;
    } else {
      if (text.substr(i, 2) == "\\;") ++i;
      argument += text[i++];
    }
  }
  return argument;
}

bool StartsStatement(std::string_view line) {
  constexpr std::string_view kVerbs[] = {"set",      "add",  "use",  "select",   "insert",  "create", "drop",
                                         "alter",    "load", "with", "from",     "msck",    "show",   "source",
                                         "truncate", "dfs",  "desc", "describe", "explain", "reset"};
  return std::ranges::count(kVerbs, ToLower(line.substr(0, line.find_first_of(" \t")))) > 0;
}

// beeline's way to end.
bool AsksToExit(std::string_view program) { return program == "q" || program == "quit" || program == "exit"; }

}  // namespace

std::optional<Command> FindCommand(std::string_view text) {
  std::optional<Command> command = MatchName(text);
  if (!command) return std::nullopt;
  const std::string argument = ReadArgument(text, command->kind, command->size);
  std::vector<std::string> lines;
  bool is_first = true;
  for (const std::string_view line : SplitAt(argument, '\n')) {
    // Without its semicolon a command would swallow the statement on the next line.
    if (!std::exchange(is_first, false) && StartsStatement(Trim(line))) command->runs_on = true;
    if (!Trim(line).empty()) lines.emplace_back(Trim(line));
  }
  const std::string joined = Join(lines, "\n");
  command->argument = command->kind == Kind::kSet ? joined : std::string(TrimBlanks(joined));
  if (command->kind == Kind::kProgram && AsksToExit(command->argument)) command->kind = Kind::kExit;
  return command;
}

std::vector<std::string> SplitWords(std::string_view argument) {
  std::vector<std::string> words;
  for (argument = TrimBlanks(argument); !argument.empty(); argument = TrimBlanks(argument)) {
    std::string& word = words.emplace_back();
    while (!argument.empty() && !Trim(argument.substr(0, 1)).empty()) {
      const bool quoted = argument.front() == '\'' || argument.front() == '"';
      const size_t close = quoted ? argument.find(argument.front(), 1) : 0;
      if (close == kNowhere) Fail("the quote before {} is never closed", Quote(argument.substr(1)));
      word += quoted ? argument.substr(1, close - 1) : argument.substr(0, 1);
      argument.remove_prefix(close + 1);
    }
  }
  return words;
}

Set ParseSet(std::string_view argument) {
  if (TrimBlanks(argument).empty() || argument == "-v") return {};
  if (const std::optional<size_t> end = MatchWords(argument, "TIME ZONE")) {
    const std::vector<std::string> zone = SplitWords(argument.substr(*end));
    if (zone.size() != 1) Fail("write SET TIME ZONE and one zone, such as Asia/Shanghai, GMT+8 or LOCAL");
    return {"hive.local.time.zone", zone.front()};
  }
  const size_t equals = argument.find('=');
  const std::string name(TrimBlanks(argument.substr(0, equals)));
  if (name.find("\uFF1D") != kNowhere) Fail("SET has a full-width equals sign; write =");
  if (name.empty() || name.find_first_of(" \t\n") != kNowhere) {
    Fail("write SET name=value to change a setting, or SET name to print it");
  }
  if (equals == kNowhere) return {name};
  if (name.starts_with("env:")) Fail("SET cannot change the environment");
  return {name, std::string(Trim(argument.substr(equals + 1)))};
}

}  // namespace forager::hiveql
