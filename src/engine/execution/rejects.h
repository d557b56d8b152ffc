#pragma once

#include <mutex>
#include <span>

#include "io/file_system.h"

namespace forager::engine {

// One statement's file in forager.rejects.path, which is made on first use. Thread-safe.
class Rejects {
 public:
  explicit Rejects(const Settings& settings) : settings_(settings), folder_(settings.Get("forager.rejects.path")) {}

  bool AreKept() const { return !folder_.empty(); }

  // A line of a text table with FIELDS TERMINATED BY '\t' ESCAPED BY '\\'.
  void Add(std::initializer_list<std::string_view> fields);

  // Returns the file's path, or nothing if it has no line. Later lines are dropped.
  std::string Close();

 private:
  const Settings& settings_;
  std::string folder_;
  std::mutex mutex_;
  std::string path_;
  std::shared_ptr<io::FileSystem> files_;
  std::unique_ptr<io::OutputStream> out_;
};

}  // namespace forager::engine
