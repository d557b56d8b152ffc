#include "connectors/hbase/bulk/family_folders.h"

#include <algorithm>
#include <set>

#include "base/error.h"
#include "base/text.h"

namespace forager::connectors {
namespace {

constexpr std::string_view kPathSetting = "hfile.family.path";

void CheckVacant(io::FileSystem& files, const std::string& folder) {
  if (files.Status(folder) && !files.List(folder).empty()) {
    Fail("{} already holds files; load or remove them, or set another {}", folder, kPathSetting);
  }
}

}  // namespace

bool GeneratesHFiles(const Settings& settings) { return settings.GetBool("hive.hbase.generatehfiles", false); }

std::string FindFamiliesFolder(const Mapping& mapping, const Settings& settings) {
  const std::string text(Trim(settings.Get(kPathSetting, mapping.properties.Get(kPathSetting))));
  const std::string example = "/tmp/hfiles/" + mapping.families.front();
  if (text.empty()) Fail("hive.hbase.generatehfiles needs {}, such as {}", kPathSetting, example);
  const std::string path = io::Resolve(text, settings);
  if (std::ranges::find(mapping.families, io::BaseName(path)) == mapping.families.end()) {
    Fail("{} is {}, but must end in the name of a mapped family, as {} does", kPathSetting, Quote(text, 200), example);
  }
  std::string folder = io::Parent(path);
  const auto files = io::FileSystemFor(folder, settings);
  for (const std::string& family : mapping.families) CheckVacant(*files, io::Child(folder, family));
  return folder;
}

void PublishFamilies(const StagingFolder& staging, std::span<const StagedFile> files, const std::string& folder) {
  std::set<std::string> families;
  for (const StagedFile& file : files) families.insert(file.family);
  for (const std::string& family : families) CheckVacant(staging.Files(), io::Child(folder, family));
  for (const std::string& family : families) {
    staging.Files().Remove(io::Child(folder, family));
    staging.Files().Rename(io::Child(staging.Path(), family), io::Child(folder, family));
  }
}

}  // namespace forager::connectors
