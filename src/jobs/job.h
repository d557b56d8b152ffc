// BitSail's and DataX's job files, as the HiveQL that does their work.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/settings.h"

namespace forager::jobs {

constexpr size_t kLargestJobFile = 16 << 20;

struct Job {
  std::string script;
  Settings variables;  // the addresses that hold passwords, which stay out of the script
  std::vector<std::string> notes;
  std::vector<std::string> null_modes;  // for each statement that moves rows: that of its HBase writer, or empty
};

// `defines` are DataX's -Dname=value. It may read from the job's sources, and writes nothing. Throws an Error.
Job Translate(std::string_view text, const Settings& defines, const Settings& settings);

}  // namespace forager::jobs
