#pragma once

#include <map>
#include <mutex>
#include <span>
#include <string>
#include <vector>

#include "connectors/hbase/bulk/region_files.h"

namespace forager::connectors {

// Which rows of a bulk load have reached HBase, for the message if it stops. Thread-safe.
class LoadAccount {
 public:
  enum class State { kNotLoaded, kLoaded, kInDoubt };

  // Returns kInDoubt if any of the files was so before, and otherwise kNotLoaded.
  State Set(std::span<const StagedFile> files, State state);
  void Replace(const StagedFile& file, std::span<const StagedFile> pieces);

  std::vector<StagedFile> Unconfirmed() const;
  bool ChangedAnything() const;

  // A line for each stretch of keys in one state, each after a newline: "  loaded: rows 'a' to 'f'".
  std::string Describe() const;

 private:
  struct Entry {
    StagedFile file;
    State state = State::kNotLoaded;
  };

  mutable std::mutex mutex_;
  std::map<std::string, Entry> entries_;  // by path
};

}  // namespace forager::connectors
