#include "connectors/files/listing.h"

#include <fnmatch.h>

#include <algorithm>

#include "base/cancel.h"
#include "base/error.h"
#include "connectors/files/partitions.h"
#include "connectors/files/paths.h"

namespace forager::connectors::files {
namespace {

constexpr int kDeepestFolder = 32;

bool IsAcidFolder(const io::FileStatus& entry) {
  constexpr const char* kPatterns[] = {"delta_+([0-9])_+([0-9])?(_*)", "delete_delta_+([0-9])_+([0-9])?(_*)",
                                       "base_?(-)[0-9][0-9][0-9][0-9][0-9][0-9]+([0-9])?(_v*)"};
  if (!entry.is_folder) return false;
  const std::string name(io::BaseName(entry.path));
  return std::ranges::any_of(kPatterns,
                             [&](const char* pattern) { return fnmatch(pattern, name.c_str(), FNM_EXTMATCH) == 0; });
}

void AddFiles(io::FileSystem& files, const std::string& folder, int depth, std::vector<io::FileStatus>& out) {
  CheckCancelled();
  if (depth > kDeepestFolder) {
    Fail("{} lies more than {} folders deep; check for a symbolic link that loops", folder, kDeepestFolder);
  }
  for (io::FileStatus& entry : VisibleEntries(files, folder)) {
    if (entry.is_folder) {
      AddFiles(files, entry.path, depth + 1, out);
    } else {
      out.push_back(std::move(entry));
    }
  }
}

}  // namespace

void RefuseAcidFolder(const io::FileStatus& entry) {
  if (!IsAcidFolder(entry)) return;
  Fail(
      "{} belongs to a transactional (ACID) table, whose files are not its rows; read that table through its "
      "Metastore, and leave changing it to Hive",
      entry.path);
}

std::vector<io::FileStatus> VisibleEntries(io::FileSystem& files, const std::string& folder) {
  std::vector<io::FileStatus> entries = files.List(folder);
  std::erase_if(entries, [](const io::FileStatus& entry) { return IsHidden(io::BaseName(entry.path)); });
  std::ranges::for_each(entries, RefuseAcidFolder);
  return entries;
}

std::optional<std::vector<io::FileStatus>> ListDataFiles(io::FileSystem& files, const std::string& location) {
  const std::optional<io::FileStatus> status = files.Status(location);
  if (!status) return std::nullopt;
  if (!status->is_folder) return std::vector{*status};
  RefuseAcidFolder(*status);
  std::vector<io::FileStatus> found;
  AddFiles(files, location, 0, found);
  return found;
}

void AddDataFiles(io::FileSystem& files, const std::string& folder, std::vector<io::FileStatus>& out) {
  AddFiles(files, folder, 0, out);
}

void FailMissing(const Table& table, const Partition& partition) {
  if (partition.values.empty()) {
    Fail("{}, the location of table {}, does not exist; restore it, or create the table anew",
         partition.storage.location, table.DisplayName());
  }
  Fail(
      "{0}, the location of partition {1} of table {2}, does not exist; restore it, or run MSCK REPAIR TABLE {2} DROP "
      "PARTITIONS",
      partition.storage.location, PartitionName(table, partition.values), table.DisplayName());
}

bool FolderExists(io::FileSystem& files, const std::string& folder) {
  const std::optional<io::FileStatus> status = files.Status(folder);
  if (status && !status->is_folder) Fail("{} is a file, and this statement needs a folder there", folder);
  return status.has_value();
}

}  // namespace forager::connectors::files
