#pragma once

#include <span>
#include <vector>

#include "connectors/hbase/sort/run.h"

namespace forager::connectors {

// Gives the records of a key range of many runs in order, by a tournament in which each match remembers its loser.
class RunMerger {
 public:
  // `runs` outlive the merger.
  RunMerger(std::span<const Run> runs, hbase::KeyRange range);
  RunMerger(const RunMerger&) = delete;
  RunMerger& operator=(const RunMerger&) = delete;

  // The least record, if one is left. It stays valid until the second Pop() from now.
  Record Front() const { return heads_[winner_].record; }
  void Pop();

 private:
  struct Head {
    unsigned __int128 prefix = 0;  // of the key, which decides most matches
    Record record;
  };

  void Advance(size_t run);
  bool Beats(size_t run, size_t other) const;
  size_t Play(size_t match);

  hbase::KeyRange range_;
  std::vector<RunReader> readers_;
  std::vector<Head> heads_;
  std::vector<size_t> losers_;  // match m is between the winners of 2m and 2m + 1; run r enters as size() + r
  size_t winner_ = 0;
};

}  // namespace forager::connectors
