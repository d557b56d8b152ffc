// One dfs command: its flags, its paths, and the failures so far. As in Hadoop, one bad path does not stop the rest.
#pragma once

#include <functional>
#include <memory>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "cli/commands/commands.h"
#include "io/detailed_file_system.h"

namespace forager::cli::dfs {

// A place that a command names, whether or not something is there.
struct Item {
  std::shared_ptr<io::DetailedFileSystem> files;
  io::FileDetails details;  // just the path, unless it exists
  bool exists = false;
  std::string shown;  // in the form that the user wrote: relative, absolute or with a scheme

  const std::string& Path() const { return details.path; }
  bool IsFolder() const { return exists && details.is_folder; }
  Item Child(std::string_view name) const;
  std::vector<Item> Children() const;
};

// Where a path with no scheme lies.
enum class Side { kDefault, kLocal };

struct Call {
  bool Has(const std::string& flag) const { return flags.contains(flag); }

  // Takes wildcards as plain text.
  Item Find(const std::string& path, Side side = Side::kDefault) const;

  // What matches, by name. A path with no wildcards gives one item, which need not exist.
  std::vector<Item> Expand(const std::string& path, Side side = Side::kDefault) const;

  // What exists of `paths`. Each that matches nothing is a failure.
  std::vector<Item> Existing(std::span<const std::string> paths, Side side = Side::kDefault);

  // Runs `step`, and keeps its Error for the end.
  void Attempt(const std::function<void()>& step);
  void ForEach(std::span<const Item> items, const std::function<void(const Item&)>& step);

  void Print(std::string_view text) const { context.output.AddText(text); }

  const CommandContext& context;
  std::set<std::string> flags;
  std::vector<std::string> operands;
  std::vector<std::string> failures;
};

// In Hadoop's words, which scripts and people search for: `path': No such file or directory
[[noreturn]] void FailOn(std::string_view path, std::string_view problem);
constexpr std::string_view kMissing = "No such file or directory";
constexpr std::string_view kExists = "File exists";
constexpr std::string_view kIsFolder = "Is a directory";
constexpr std::string_view kIsNoFolder = "Is not a directory";

void RequireParent(const Item& item);

// Hadoop would hold the checksums of a local file that is gone against the next of its name.
void DropChecksums(const Item& item);

}  // namespace forager::cli::dfs
