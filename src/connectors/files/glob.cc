#include "connectors/files/glob.h"

#include <fnmatch.h>

#include "connectors/files/paths.h"

namespace forager::connectors::files {
namespace {

// {a,b} is fnmatch's @(a|b).
std::string ToFnmatch(std::string_view glob) {
  std::string pattern;
  int depth = 0;
  for (const char c : glob) {
    if (c == '{') {
      ++depth;
      pattern += "@(";
    } else if (depth > 0 && (c == ',' || c == '}')) {
      depth -= c == '}' ? 1 : 0;
      pattern += c == ',' ? '|' : ')';
    } else {
      if (c == '(' || c == ')' || c == '|') pattern += '\\';
      pattern += c;
    }
  }
  return pattern;
}

}  // namespace

std::vector<io::FileStatus> Glob(io::FileSystem& files, const std::string& pattern, bool with_hidden) {
  if (const std::optional<io::FileStatus> status = files.Status(pattern)) return {*status};
  if (io::SplitLocation(pattern).path.find_first_of("*?[{") == std::string_view::npos) return {};
  const std::string level = ToFnmatch(io::BaseName(pattern));
  std::vector<io::FileStatus> matches;
  for (const io::FileStatus& parent : Glob(files, io::Parent(pattern), with_hidden)) {
    if (!parent.is_folder) continue;
    for (io::FileStatus& entry : files.List(parent.path)) {
      const std::string name(io::BaseName(entry.path));
      if (!with_hidden && IsHidden(name) && !IsHidden(level)) continue;
      if (fnmatch(level.c_str(), name.c_str(), FNM_EXTMATCH) == 0) matches.push_back(std::move(entry));
    }
  }
  return matches;
}

}  // namespace forager::connectors::files
