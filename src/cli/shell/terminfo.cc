#include "cli/shell/terminfo.h"

#include <absl/strings/escaping.h>
#include <unistd.h>

#include <cstdlib>

#include "base/error.h"
#include "base/text.h"
#include "base/variables.h"
#include "cli/script_files.h"

namespace forager::cli {
namespace {

constexpr const char* kVariable = "TERMINFO";
constexpr size_t kLargestDescription = size_t{1} << 20;

std::string Variable(const char* name) { return FindEnvironmentVariable(name).value_or(""); }

// In the order of ncurses.
std::optional<std::string> FindDescription(const std::string& terminal) {
  const std::string folders = fmt::format("{}:{}/.terminfo:{}:/etc/terminfo:/lib/terminfo:/usr/share/terminfo",
                                          Variable(kVariable), Variable("HOME"), Variable("TERMINFO_DIRS"));
  for (const std::string_view folder : SplitAt(folders, ':')) {
    const std::string path = fmt::format("{}/{}/{}", folder, terminal.front(), terminal);
    if (!folder.empty() && access(path.c_str(), R_OK) == 0) return ReadLocalFile(path, kLargestDescription);
  }
  return std::nullopt;
}

}  // namespace

// The variable may hold a description itself, in place of a folder's name.
SystemTerminfo::SystemTerminfo() : outer_(FindEnvironmentVariable(kVariable)) {
  const std::string terminal = Variable("TERM");
  if (terminal.empty() || terminal.find('/') != std::string::npos || terminal.starts_with('.')) return;
  if (const std::optional<std::string> description = FindDescription(terminal))
    setenv(kVariable, ("hex:" + absl::BytesToHexString(*description)).c_str(), /*replace=*/1);
}

SystemTerminfo::~SystemTerminfo() { outer_ ? setenv(kVariable, outer_->c_str(), /*replace=*/1) : unsetenv(kVariable); }

}  // namespace forager::cli
