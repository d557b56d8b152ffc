#include "connectors/hbase/bulk/staging.h"

#include "base/error.h"
#include "base/text.h"

namespace forager::connectors {

StagingFolder::StagingFolder(const std::string& parent, const Context& context)
    : context_(context),
      files_(io::FileSystemFor(parent, context.settings)),
      cover_(io::Child(parent, "_forager-staging-" + UniqueId())),
      path_(io::Child(cover_, UniqueId())) {
  files_->MakeUnlistedFolder(cover_);
}

StagingFolder::~StagingFolder() {
  try {
    files_->Remove(cover_);
  } catch (const std::exception& error) {
    context_.note(fmt::format("the staging folder {} is left behind, and can be deleted: {}", cover_, error.what()));
  }
}

std::string LoadStagingParent(const Settings& settings) {
  const std::string folder(Trim(settings.Get("forager.bulk.staging.dir", "/tmp")));
  const auto root_folder = settings.Find("hbase.rootdir");
  if (!root_folder || !folder.starts_with('/')) return io::Resolve(folder, settings);
  const std::string root = WithContext("hbase.rootdir", [&] { return io::Resolve(Trim(*root_folder), settings); });
  return io::Resolve(root.substr(0, root.size() - io::SplitLocation(root).path.size()) + folder, settings);
}

}  // namespace forager::connectors
