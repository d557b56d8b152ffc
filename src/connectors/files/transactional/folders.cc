#include "connectors/files/transactional/folders.h"

#include <algorithm>
#include <tuple>

#include "base/error.h"
#include "base/text.h"
#include "io/file_system.h"

namespace forager::connectors::files::transactional {
namespace {

using Kind = Folder::Kind;

bool ParseNumbers(std::string_view text, Folder& folder) {
  std::vector<std::string_view> parts = SplitAt(text, '_');
  if (parts.back().starts_with('v')) {
    folder.compaction = ParseId(parts.back().substr(1)).value_or(-1);
    parts.pop_back();
  }
  std::vector<int64_t> numbers;
  for (const std::string_view part : parts) {
    const std::optional<int64_t> number = ParseId(part);
    if (!number) return false;
    numbers.push_back(*number);
  }
  if (folder.kind == Kind::kBase) {
    if (numbers.size() != 1) return false;
    numbers.insert(numbers.begin(), std::min<int64_t>(numbers[0], 0));
  }
  if (numbers.size() < 2 || numbers.size() > 3) return false;
  folder.first = numbers[0];
  folder.last = numbers[1];
  if (numbers.size() == 3) folder.statement = numbers[2];
  return folder.compaction >= 0 && folder.first <= folder.last;
}

bool IsVisible(const Folder& folder, const Committed& committed) {
  if (folder.compaction == 0) return true;
  if (!committed.transactions) {
    Fail(
        "{} counts only if transaction {} was committed, which the property {} would tell; read the table through its "
        "Metastore",
        folder.path, folder.compaction, kTransactionsProperty);
  }
  return committed.transactions->Has(folder.compaction);
}

// Bases come first, the newest of them leading. A delta comes before those that it covers.
bool Precedes(const Folder& a, const Folder& b) {
  if (a.kind != b.kind) return a.kind < b.kind;
  if (a.kind == Kind::kBase) return std::tie(b.last, b.compaction, a.path) < std::tie(a.last, a.compaction, b.path);
  return std::tie(a.first, b.last, a.statement, b.compaction, a.path) <
         std::tie(b.first, a.last, b.statement, a.compaction, b.path);
}

// Hive goes through deltas and delete deltas as one list. A minor compaction moves its two folders into place one after
// the other, and in between Hive lets the first supersede folders of both kinds. Here each kind is chosen by itself.
void ChooseDeltas(std::span<const Folder> visible, Kind kind, int64_t covered, const IdSet& writes,
                  std::vector<Folder>& chosen) {
  const Folder* previous = nullptr;
  for (const Folder& delta : visible) {
    if (delta.kind != kind || !writes.HasAny(delta.first, delta.last)) continue;
    const bool is_new = delta.last > covered && writes.HasAny(covered + 1, delta.last);
    const bool is_next_statement = previous != nullptr && delta.last == covered && previous->statement >= 0 &&
                                   delta.statement > previous->statement;
    if (!is_new && !is_next_statement) continue;
    chosen.push_back(delta);
    covered = delta.last;
    previous = &delta;
  }
}

}  // namespace

std::optional<Folder> Folder::Parse(const std::string& path) {
  constexpr std::pair<std::string_view, Kind> kPrefixes[] = {
      {"base_", Kind::kBase}, {"delta_", Kind::kDelta}, {"delete_delta_", Kind::kDeleteDelta}};
  const std::string_view name = io::BaseName(path);
  for (const auto& [prefix, kind] : kPrefixes) {
    if (!name.starts_with(prefix)) continue;
    Folder folder{path, kind};
    if (ParseNumbers(name.substr(prefix.size()), folder)) return folder;
    Fail("{} is not named as Hive names the folders of a transactional table; move it out of the table", path);
  }
  return std::nullopt;
}

Choice Choose(std::vector<Folder> all, const Committed& committed,
              const std::function<bool(const Folder&)>& is_compacted) {
  std::ranges::sort(all, Precedes);
  Choice choice;
  int64_t covered = 0;
  const Folder* too_new = nullptr;
  std::vector<Folder> deltas;
  for (const Folder& folder : all) {
    if ((choice.has_base && folder.last <= covered) || !IsVisible(folder, committed)) continue;
    if (folder.kind != Kind::kBase) {
      deltas.push_back(folder);
      continue;
    }
    // An overwrite counts as any write does. A compaction has lost the history of its rows, so all its writes must be
    // settled. Usually the two agree.
    const bool is_settled = committed.writes.IsSettled(folder.last);
    const bool is_committed = committed.writes.Has(folder.last);
    const bool is_compaction = !(is_settled && is_committed) && (folder.compaction != 0 || is_compacted(folder));
    if (is_compaction ? is_settled : is_committed) {
      choice = {.has_base = true, .folders = {folder}};
      covered = folder.last;
    } else if (is_compaction) {
      too_new = &folder;
    }
  }
  if (too_new != nullptr && !choice.has_base) FailSuperseded(*too_new);
  for (const Kind kind : {Kind::kDelta, Kind::kDeleteDelta})
    ChooseDeltas(deltas, kind, covered, committed.writes, choice.folders);
  return choice;
}

void FailSuperseded(const Folder& newer) {
  Fail(
      "{} holds later writes than this statement may see, and Hive's cleaner may have removed the folders that it "
      "replaces; run the statement again",
      newer.path);
}

}  // namespace forager::connectors::files::transactional
