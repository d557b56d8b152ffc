// Runs the commands of Hive's CLI, but for SOURCE and EXIT, which steer the script itself.
#pragma once

#include <string>
#include <vector>

#include "base/context.h"
#include "base/settings.h"
#include "cli/commands/text_output.h"
#include "hiveql/commands.h"

namespace forager::cli {

constexpr std::string_view kAddedFilesSetting = "hive.added.files.path";

struct Resource {
  std::string_view kind;   // "FILE", "JAR" or "ARCHIVE"
  std::string written;     // as ADD had it
  std::string local_path;  // of a FILE
};

// What commands keep between them, besides the settings.
struct CommandState {
  std::vector<Resource> resources;
  bool files_may_appear = false;  // a rehearsal has passed over something that can make files
};

struct CommandContext {
  Settings& settings;
  const Settings& initial_settings;
  CommandState& state;
  const std::string& catalog_folder;
  SpillFolder& downloads;  // lasts for the run
  TextOutput& output;
  // Check the command, and apply it to `settings` and `state`, but neither print nor change anything else.
  bool is_rehearsal;
};

void RunSet(const hiveql::Command& command, const CommandContext& context);
void RunReset(const hiveql::Command& command, const CommandContext& context);

// ADD FILE keeps the full local paths in kAddedFilesSetting. Jars and archives are only listed.
void RunAdd(const hiveql::Command& command, const CommandContext& context);
void RunList(const hiveql::Command& command, const CommandContext& context);
void RunDelete(const hiveql::Command& command, const CommandContext& context);

// !program arguments. As in Hive, there is no shell, so quotes, pipes and wildcards are plain text.
void RunProgram(const hiveql::Command& command, const CommandContext& context);

void RunDfs(const hiveql::Command& command, const CommandContext& context);

}  // namespace forager::cli
