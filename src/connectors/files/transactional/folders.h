// The folders of a transactional table or partition, and which of them hold its rows.
//
//   base_N             all rows as of write N: the work of INSERT OVERWRITE, or of a major compaction
//   delta_M_N[_S]      the rows that writes M to N inserted. S numbers the statements of one transaction
//   delete_delta_M_N[_S]  the ids of the rows that they deleted. An update is a delete and an insert
//   anything else      "original" files, from before the table became transactional
//
// A name may end in _vT, for the transaction of the compaction that wrote it. A compaction leaves the folders that it
// merged, and the cleaner removes them later.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "connectors/files/transactional/committed.h"

namespace forager::connectors::files::transactional {

struct Folder {
  enum class Kind { kBase, kDelta, kDeleteDelta };

  // Nothing for a folder of original files. Throws an Error for a name that starts as Hive's do and goes on otherwise.
  static std::optional<Folder> Parse(const std::string& path);

  bool operator==(const Folder&) const = default;

  std::string path;
  Kind kind = Kind::kBase;
  int64_t first = 0;  // write ids. A base's first is 0, or less
  int64_t last = 0;
  int64_t statement = -1;
  int64_t compaction = 0;
};

struct Choice {
  bool has_base = false;        // which supersedes the original files
  std::vector<Folder> folders;  // the base, the deltas and the delete deltas, each kind in the order of its writes
};

// Chooses as Hive's AcidUtils does. `is_compacted` tells a major compaction's base from that of INSERT OVERWRITE, and
// is asked only where that matters. Throws an Error if the folders no longer show the table as it was.
Choice Choose(std::vector<Folder> all, const Committed& committed,
              const std::function<bool(const Folder&)>& is_compacted);

[[noreturn]] void FailSuperseded(const Folder& newer);

}  // namespace forager::connectors::files::transactional
