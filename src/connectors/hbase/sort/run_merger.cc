#include "connectors/hbase/sort/run_merger.h"

namespace forager::connectors {

RunMerger::RunMerger(std::span<const Run> runs, hbase::KeyRange range)
    : range_(std::move(range)), heads_(std::max<size_t>(runs.size(), 1)), losers_(heads_.size()) {
  readers_.reserve(runs.size());
  for (const Run& run : runs) {
    readers_.emplace_back(run, range_);
    Advance(readers_.size() - 1);
  }
  winner_ = Play(1);
}

inline void RunMerger::Advance(size_t run) {
  using Prefix = decltype(Head::prefix);
  const Record record = readers_[run].Next();
  heads_[run] = {record.Exists() ? Prefix{record.KeyDigit(0)} << 64 | record.KeyDigit(8) : ~Prefix{0}, record};
}

inline bool RunMerger::Beats(size_t run, size_t other) const {
  const Head& a = heads_[run];
  const Head& b = heads_[other];
  if (a.prefix != b.prefix) [[likely]] {
    return a.prefix < b.prefix;
  }
  return a.record.Exists() && (!b.record.Exists() || IsBefore(a.record, b.record));
}

size_t RunMerger::Play(size_t match) {
  if (match >= heads_.size()) return match - heads_.size();
  size_t winner = Play(2 * match);
  losers_[match] = Play(2 * match + 1);
  if (Beats(losers_[match], winner)) std::swap(losers_[match], winner);
  return winner;
}

void RunMerger::Pop() {
  size_t winner = winner_;
  Advance(winner);
  for (size_t match = (heads_.size() + winner) / 2; match > 0; match /= 2) {
    // A swap with no branch, since the outcome cannot be predicted.
    const size_t change = (losers_[match] ^ winner) & -static_cast<size_t>(Beats(losers_[match], winner));
    losers_[match] ^= change;
    winner ^= change;
  }
  winner_ = winner;
}

}  // namespace forager::connectors
