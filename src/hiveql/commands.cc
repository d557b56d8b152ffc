#include "hiveql/commands.h"

#include <algorithm>

#include "base/text.h"
#include "hiveql/lexer.h"

namespace forager::hiveql {
namespace {

struct KnownCommand {
  std::string_view name;
  Command::Kind kind;
};

// Jars and files serve only Java functions and scripts, which are refused where they are used.
constexpr KnownCommand kCommands[] = {
    {"SET", Command::Kind::kSet},
    {"ADD JAR", Command::Kind::kIgnored},
    {"ADD JARS", Command::Kind::kIgnored},
    {"ADD FILE", Command::Kind::kIgnored},
    {"ADD FILES", Command::Kind::kIgnored},
    {"ADD ARCHIVE", Command::Kind::kIgnored},
    {"ADD ARCHIVES", Command::Kind::kIgnored},
    {"DELETE JAR", Command::Kind::kIgnored},
    {"ANALYZE TABLE", Command::Kind::kIgnored},
    {"EXIT", Command::Kind::kExit},
    {"QUIT", Command::Kind::kExit},
    {"DFS", Command::Kind::kUnsupported},
    {"SOURCE", Command::Kind::kUnsupported},
};

// The offset after the words of `name`, if `text` starts with them.
std::optional<size_t> MatchWords(std::string_view text, std::string_view name) {
  size_t end = 0;
  for (const std::string_view word : SplitAt(name, ' ')) {
    const size_t begin = SkipBlanks(text, end);
    end = std::find_if_not(text.begin() + begin, text.end(), IsWordCharacter) - text.begin();
    if (!EqualsIgnoreCase(text.substr(begin, end - begin), word)) return std::nullopt;
  }
  return end;
}

// Quotes hide a semicolon only if they close on their line, and -- opens a comment only after a blank.
void ReadArgument(std::string_view text, Command& command) {
  size_t& i = command.size;
  size_t line_end = 0;
  while (i < text.size() && text[i] != ';') {
    if (line_end <= i) line_end = std::min(text.find('\n', i + 1), text.size());
    if (text.substr(i, 2) == "--" && Trim(text.substr(i - 1, 1)).empty()) {
      i = line_end;
      continue;
    }
    const size_t quoted_end = IsQuote(text[i]) ? SkipQuoted(text.substr(0, line_end), i) : std::string_view::npos;
    for (const size_t end = quoted_end == std::string_view::npos ? i + 1 : quoted_end; i < end; ++i) {
      if (text.substr(i, 2) == "\\;") ++i;
      command.argument += text[i];
    }
  }
}

bool StartsStatement(std::string_view line) {
  constexpr std::string_view kVerbs[] = {"set",  "add",  "use",  "select",   "insert", "create", "drop",     "alter",
                                         "load", "with", "from", "truncate", "msck",   "show",   "describe", "explain"};
  line = Trim(line);
  return std::ranges::count(kVerbs, ToLower(line.substr(0, line.find_first_of(" \t")))) > 0;
}

// Without its semicolon a command would swallow the statement on the next line.
bool RunsOn(std::string_view argument) {
  const std::vector<std::string_view> lines = SplitAt(argument, '\n');
  return std::any_of(lines.begin() + 1, lines.end(), StartsStatement);
}

}  // namespace

std::optional<Command> FindCommand(std::string_view text) {
  for (const auto& [name, kind] : kCommands) {
    if (const std::optional<size_t> end = MatchWords(text, name)) {
      Command command{.kind = kind, .name = name, .size = *end};
      ReadArgument(text, command);
      command.runs_on = RunsOn(command.argument);
      return command;
    }
  }
  return std::nullopt;
}

Set ParseSet(std::string_view argument, Position position) {
  constexpr std::string_view kSettingPrefix = "hiveconf:";
  if (const std::optional<size_t> end = MatchWords(argument, "TIME ZONE"))
    return {.name = "hive.local.time.zone", .value = std::string(Trim(argument.substr(*end)))};
  const size_t equals = argument.find('=');
  std::string_view name = Trim(argument.substr(0, equals));
  if (name.starts_with(kSettingPrefix)) name.remove_prefix(kSettingPrefix.size());
  if (name.empty() || name == "-v" || name.find_first_of(" \t\n") != std::string_view::npos) {
    FailAt(position, "write SET name=value to change a setting, or SET name to print it");
  }
  if (equals == std::string_view::npos) return {.name = std::string(name)};
  if (name.starts_with("env:")) FailAt(position, "SET cannot change the environment");
  return {.name = std::string(name), .value = std::string(Trim(argument.substr(equals + 1)))};
}

}  // namespace forager::hiveql
