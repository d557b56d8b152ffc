#include "connectors/hbase/bulk/load_account.h"

#include <algorithm>
#include <array>

#include "base/error.h"
#include "base/text.h"

namespace forager::connectors {

LoadAccount::State LoadAccount::Set(std::span<const StagedFile> files, State state) {
  const std::lock_guard lock(mutex_);
  State before = State::kNotLoaded;
  for (const StagedFile& file : files) {
    if (std::exchange(entries_[file.path], {file, state}).state == State::kInDoubt) before = State::kInDoubt;
  }
  return before;
}

void LoadAccount::Replace(const StagedFile& file, std::span<const StagedFile> pieces) {
  const std::lock_guard lock(mutex_);
  const State state = entries_.extract(file.path).mapped().state;
  for (const StagedFile& piece : pieces) entries_[piece.path] = {piece, state};
}

std::vector<StagedFile> LoadAccount::Unconfirmed() const {
  const std::lock_guard lock(mutex_);
  std::vector<StagedFile> files;
  for (const auto& [path, entry] : entries_) {
    if (entry.state != State::kLoaded) files.push_back(entry.file);
  }
  return files;
}

bool LoadAccount::ChangedAnything() const {
  const std::lock_guard lock(mutex_);
  return std::ranges::any_of(entries_, [](const auto& named) { return named.second.state != State::kNotLoaded; });
}

std::string LoadAccount::Describe() const {
  const std::lock_guard lock(mutex_);
  std::vector<Entry> spans;
  for (const auto& [path, entry] : entries_) spans.push_back(entry);
  std::ranges::sort(spans, {}, [](const Entry& entry) { return entry.file.first_row; });

  constexpr std::array kHeadings = {"not loaded", "loaded", "perhaps loaded"};
  constexpr size_t kLongestKey = 200;
  std::vector<std::string> parts;
  for (auto span = spans.begin(); span != spans.end();) {
    const Entry& first = *span;
    std::string_view last_row;
    for (; span != spans.end() && span->state == first.state; ++span) {
      last_row = std::max<std::string_view>(last_row, span->file.last_row);
    }
    parts.push_back(fmt::format("\n  {}: rows {} to {}", kHeadings.at(static_cast<size_t>(first.state)),
                                Quote(first.file.first_row, kLongestKey), Quote(last_row, kLongestKey)));
  }
  return Join(parts, "");
}

}  // namespace forager::connectors
