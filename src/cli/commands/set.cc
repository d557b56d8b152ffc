#include <unistd.h>

#include "base/error.h"
#include "base/secrets.h"
#include "base/text.h"
#include "base/variables.h"
#include "cli/commands/commands.h"
#include "cli/commands/known_settings.h"
#include "hiveql/script.h"

namespace forager::cli {
namespace {

constexpr std::string_view kSettingPrefix = "hiveconf:";

std::string WithoutPrefix(const std::string& name) {
  return name.starts_with(kSettingPrefix) ? name.substr(kSettingPrefix.size()) : name;
}

std::string Line(const std::string& name, const std::string& value) {
  return fmt::format("{}={}\n", name, MentionsSecret(name) ? "********" : MaskSecrets(value));
}

// The settings, then the environment, then the system's properties.
std::string ListAll(Settings settings, bool with_defaults) {
  if (with_defaults) {
    for (const std::string& name : KnownSettingNames()) settings.Set(name, settings.Get(name, *DefaultOfSetting(name)));
  }
  Settings outer;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string variable = *entry;
    const size_t equals = variable.find('=');
    outer.Set("env:" + variable.substr(0, equals), variable.substr(equals + 1));
  }
  std::string text;
  for (const auto& [name, value] : settings.Entries()) {
    if (name.starts_with("system:")) {
      outer.Set(name, value);
    } else {
      text += Line(name, value);
    }
  }
  for (const auto& [name, value] : outer.Entries()) text += Line(name, value);
  return text;
}

// As in Hive, only a name without a prefix may be undefined.
std::string Describe(const std::string& name, const Settings& settings) {
  std::optional<std::string> value = settings.Find(WithoutPrefix(name));
  if (!value) value = DefaultOfSetting(WithoutPrefix(name));
  if (!value) value = hiveql::FindScriptVariable(name, settings);
  if (value) return Line(name, *value);
  for (const std::string_view prefix : {"hiveconf:", "hivevar:", "system:", "env:"}) {
    if (name.starts_with(prefix)) Fail("{} is undefined", name);
  }
  return name + " is undefined\n";
}

void Change(const std::string& name, const std::string& value, const CommandContext& context) {
  if (const std::optional<std::string> objection = ObjectToSetting(name, value)) throw Error(*objection);
  if (const std::string guess = SuggestSetting(name); !guess.empty() && !context.is_rehearsal) {
    context.output.Note(fmt::format("{} changes nothing{}", name, guess));
  }
  context.settings.Set(name, value);
}

// As in Hive, variables and a user's own settings stay, having no value to go back to.
void Restore(const std::string& name, const CommandContext& context) {
  if (name.find(':') != std::string::npos || name == kAddedFilesSetting) return;
  if (const std::optional<std::string> initial = context.initial_settings.Find(name)) {
    context.settings.Set(name, *initial);
  } else if (IsBuiltInSetting(name)) {
    context.settings.Erase(name);
  }
}

}  // namespace

void RunSet(const hiveql::Command& command, const CommandContext& context) {
  const hiveql::Set set = hiveql::ParseSet(command.argument);
  if (set.value) return Change(WithoutPrefix(set.name), *set.value, context);
  const std::string text =
      set.name.empty() ? ListAll(context.settings, command.argument == "-v") : Describe(set.name, context.settings);
  if (!context.is_rehearsal) context.output.PrintText("set", text);
}

void RunReset(const hiveql::Command& command, const CommandContext& context) {
  std::vector<std::string> names = hiveql::SplitWords(command.argument);
  const bool to_default = std::erase(names, "-d") > 0;
  if (to_default && names.empty()) Fail("RESET -d needs the names of settings");
  if (names.empty()) {
    for (const auto& [name, value] : context.settings.Entries()) names.push_back(name);
  }
  for (const std::string& name : names)
    to_default ? context.settings.Erase(WithoutPrefix(name)) : Restore(WithoutPrefix(name), context);
}

}  // namespace forager::cli
