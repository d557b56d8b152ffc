#include <algorithm>

#include "base/error.h"
#include "base/text.h"
#include "cli/commands/commands.h"
#include "cli/script_files.h"
#include "connectors/files/paths.h"
#include "io/detailed_file_system.h"

namespace forager::cli {
namespace {

// A rehearsal does not fetch, but gives a path with the right name.
std::string LocalPathOf(const std::string& path, const CommandContext& context) {
  std::string location = LocateFile(path, context.settings);
  if (location.find(',') != std::string::npos) Fail("cannot add {}: its path holds a comma", Quote(location, 200));
  const bool may_come = context.is_rehearsal && context.state.files_may_appear;
  if (!may_come && !FileExists(path, context.settings)) Fail("cannot add {}: there is no such file", Quote(path, 200));
  if (!connectors::files::IsLocal(location) && !context.is_rehearsal) {
    const std::string folder = io::Child(io::ResolveLocal(context.downloads.Path()), UniqueId());
    const std::string copy = io::Child(folder, io::BaseName(location));
    connectors::files::Copy(location, copy, context.settings);
    location = copy;
    io::DetailedFileSystemFor(copy, context.settings)->SetPermissions(copy, 0700);  // It may be a program.
  }
  return std::string(io::SplitLocation(location).path);
}

void PublishFiles(const CommandContext& context) {
  std::vector<std::string> paths;
  for (const Resource& resource : context.state.resources) {
    if (resource.kind == "FILE" && std::ranges::count(paths, resource.local_path) == 0)
      paths.push_back(resource.local_path);
  }
  const std::string name(kAddedFilesSetting);
  paths.empty() ? context.settings.Erase(name) : context.settings.Set(name, Join(paths, ","));
}

// With no paths, a command means all of its kind.
bool IsMeant(const Resource& resource, const hiveql::Command& command, std::span<const std::string> paths) {
  return resource.kind == command.resource && (paths.empty() || std::ranges::count(paths, resource.written) > 0 ||
                                               std::ranges::count(paths, resource.local_path) > 0);
}

}  // namespace

void RunAdd(const hiveql::Command& command, const CommandContext& context) {
  const std::vector<std::string> paths = hiveql::SplitWords(command.argument);
  if (paths.empty()) Fail("{} needs a path", command.name);
  std::vector<Resource> added;
  for (const std::string& path : paths)
    added.push_back({command.resource, path, command.resource == "FILE" ? LocalPathOf(path, context) : ""});
  std::erase_if(context.state.resources, [&](const Resource& old) { return IsMeant(old, command, paths); });
  std::ranges::move(added, std::back_inserter(context.state.resources));
  PublishFiles(context);
}

void RunList(const hiveql::Command& command, const CommandContext& context) {
  const std::vector<std::string> paths = hiveql::SplitWords(command.argument);
  std::string text;
  for (const Resource& resource : context.state.resources) {
    if (IsMeant(resource, command, paths)) text += resource.written + "\n";
  }
  if (!context.is_rehearsal) context.output.PrintText("resource", text);
}

void RunDelete(const hiveql::Command& command, const CommandContext& context) {
  const std::vector<std::string> paths = hiveql::SplitWords(command.argument);
  std::erase_if(context.state.resources, [&](const Resource& old) { return IsMeant(old, command, paths); });
  PublishFiles(context);
}

}  // namespace forager::cli
