#pragma once

#include <optional>
#include <string>

namespace forager::cli {

// While one lives, ncurses finds the system's description of $TERM. Ours would not: it looks under the prefix of its
// build, and in folders named 78/ where systems have x/.
class SystemTerminfo {
 public:
  SystemTerminfo();
  SystemTerminfo(const SystemTerminfo&) = delete;
  SystemTerminfo& operator=(const SystemTerminfo&) = delete;
  ~SystemTerminfo();

 private:
  std::optional<std::string> outer_;
};

}  // namespace forager::cli
