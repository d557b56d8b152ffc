#include "cli/dfs/call.h"

#include <algorithm>
#include <filesystem>

#include "base/cancel.h"
#include "base/error.h"
#include "cli/script_files.h"
#include "connectors/files/glob.h"
#include "connectors/files/paths.h"
#include "io/local_file_system.h"

namespace forager::cli::dfs {
namespace {

std::string Locate(const std::string& path, Side side, const Settings& settings) {
  return side == Side::kLocal ? LocateFile(path, settings) : io::Resolve(path, settings);
}

// `location` in the form of `written`.
std::string ShownAs(const std::string& written, const std::string& location, Side side, const Settings& settings) {
  const auto [authority, path] = io::SplitLocation(location);
  if (HasScheme(written)) {
    const bool names_server = !io::SplitLocation(written).authority.empty();
    return fmt::format("{}://{}{}", location.substr(0, location.find(':')), names_server ? authority : "", path);
  }
  if (written.starts_with('/')) return std::string(path);
  const std::string here = Locate(".", side, settings);
  return std::filesystem::path(path).lexically_relative(io::SplitLocation(here).path);
}

Item LookAt(std::shared_ptr<io::DetailedFileSystem> files, const std::string& location, std::string shown) {
  Item item = {.files = std::move(files), .shown = std::move(shown)};
  item.details.path = location;
  item.exists = item.files->Status(location).has_value();
  if (item.exists) item.details = item.files->Details(location);
  return item;
}

std::string ShownChild(const std::string& folder, std::string_view name) {
  return folder == "." ? std::string(name) : io::Child(folder, name);
}

}  // namespace

Item Item::Child(std::string_view name) const {
  return LookAt(files, io::Child(Path(), name), ShownChild(shown, name));
}

std::vector<Item> Item::Children() const {
  CheckCancelled();
  std::vector<Item> children;
  for (const io::FileDetails& entry : files->ListDetails(Path()))
    children.push_back({files, entry, true, ShownChild(shown, io::BaseName(entry.path))});
  std::ranges::sort(children, {}, &Item::Path);  // HDFS has them by signed bytes
  return children;
}

Item Call::Find(const std::string& path, Side side) const {
  const std::string location = Locate(path, side, context.settings);
  return LookAt(io::DetailedFileSystemFor(location, context.settings), location,
                ShownAs(path, location, side, context.settings));
}

std::vector<Item> Call::Expand(const std::string& path, Side side) const {
  if (path.find_first_of("*?[{") == std::string::npos) return {Find(path, side)};
  const std::string pattern = Locate(path, side, context.settings);
  const auto files = io::DetailedFileSystemFor(pattern, context.settings);
  std::vector<Item> items;
  for (const io::FileStatus& match : connectors::files::Glob(*files, pattern, /*with_hidden=*/true)) {
    CheckCancelled();
    if (io::IsChecksumFile(match.path)) continue;
    items.push_back({files, files->Details(match.path), true, ShownAs(path, match.path, side, context.settings)});
  }
  std::ranges::sort(items, {}, &Item::Path);
  return items;
}

std::vector<Item> Call::Existing(std::span<const std::string> paths, Side side) {
  std::vector<Item> items;
  for (const std::string& path : paths) {
    Attempt([&] {
      std::vector<Item> matches = Expand(path, side);
      if (matches.empty() || !matches.front().exists) FailOn(path, kMissing);
      std::ranges::move(matches, std::back_inserter(items));
    });
  }
  return items;
}

void Call::Attempt(const std::function<void()>& step) {
  CheckCancelled();
  try {
    step();
  } catch (const Error& error) {
    failures.emplace_back(error.what());
  }
}

void Call::ForEach(std::span<const Item> items, const std::function<void(const Item&)>& step) {
  for (const Item& item : items) Attempt([&] { step(item); });
}

void FailOn(std::string_view path, std::string_view problem) { Fail("`{}': {}", path, problem); }

void RequireParent(const Item& item) {
  const std::string parent = io::Parent(item.Path());
  if (!item.files->Status(parent)) FailOn(parent, kMissing);
}

void DropChecksums(const Item& item) {
  if (!connectors::files::IsLocal(item.Path())) return;
  const std::string path = io::Child(io::Parent(item.Path()), fmt::format(".{}.crc", io::BaseName(item.Path())));
  std::error_code absent;
  std::filesystem::remove(io::SplitLocation(path).path, absent);
}

}  // namespace forager::cli::dfs
