#pragma once

#include <cstdint>
#include <functional>
#include <mutex>
#include <string>

#include "base/settings.h"

namespace forager {

// A private folder on local disk for data that does not fit in memory. It is removed with all that it holds.
class SpillFolder {
 public:
  explicit SpillFolder(const std::string& parent);
  SpillFolder(const SpillFolder&) = delete;
  SpillFolder& operator=(const SpillFolder&) = delete;
  ~SpillFolder();

  // Makes the folder on first use. Thread-safe.
  const std::string& Path();

 private:
  std::string path_;
  std::once_flag made_;
};

// What one statement runs with. It outlives the statement's scans and sinks.
struct Context {
  const Settings& settings;
  size_t threads;
  SpillFolder& spill;
  // Tells the user something worth knowing, on standard error and in the report. Thread-safe.
  std::function<void(const std::string& message)> note;
};

}  // namespace forager
