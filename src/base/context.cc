#include "base/context.h"

#include <sys/stat.h>

#include <filesystem>

#include "base/error.h"
#include "base/text.h"

namespace forager {

SpillFolder::SpillFolder(const std::string& parent) : path_(parent + "/forager-" + UniqueId()) {}

SpillFolder::~SpillFolder() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

const std::string& SpillFolder::Path() {
  std::call_once(made_, [this] {
    if (mkdir(path_.c_str(), S_IRWXU) != 0) {
      FailWithErrno(fmt::format("cannot make the spill folder {} (forager.spill.dir or TMPDIR moves it)", path_));
    }
  });
  return path_;
}

}  // namespace forager
