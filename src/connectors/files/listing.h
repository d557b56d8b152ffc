// Which of the files in a folder hold its rows.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "io/file_system.h"
#include "types/table.h"

namespace forager::connectors::files {

// Throws an Error for a folder of deltas, or a base.
void RefuseAcidFolder(const io::FileStatus& entry);

// The files and folders in `folder` that are not hidden. Throws an Error at a folder of ACID's.
std::vector<io::FileStatus> VisibleEntries(io::FileSystem& files, const std::string& folder);

// The visible files at any depth below `location`, by name, or `location` itself if it is a file. Nothing if it does
// not exist.
std::optional<std::vector<io::FileStatus>> ListDataFiles(io::FileSystem& files, const std::string& location);

// Adds the visible files at any depth below `folder`.
void AddDataFiles(io::FileSystem& files, const std::string& folder, std::vector<io::FileStatus>& out);

// For a table or partition whose location does not exist.
[[noreturn]] void FailMissing(const Table& table, const Partition& partition);

// Whether `folder` exists. Throws an Error if a file is in its place.
bool FolderExists(io::FileSystem& files, const std::string& folder);

}  // namespace forager::connectors::files
