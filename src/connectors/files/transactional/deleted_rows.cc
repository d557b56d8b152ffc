#include "connectors/files/transactional/deleted_rows.h"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>

#include "base/text.h"

namespace forager::connectors::files::transactional {
namespace {

using Word = DeletedRows::Word;

constexpr size_t kPageWords = 256;

uint64_t BitsIn(std::span<const Word> words, RowId key) {
  const auto found = std::ranges::lower_bound(words, key, {}, &Word::key);
  return found != words.end() && found->key == key ? found->bits : 0;
}

}  // namespace

void DeletedRows::Adder::Add(RowId id) {
  if (words_.empty() || words_.back().key != KeyOf(id)) {
    if (words_.size() == kPageWords) Flush();
    words_.push_back({KeyOf(id)});
  }
  words_.back().bits |= BitOf(id);
}

void DeletedRows::Adder::Flush() {
  rows_.Take(words_);
  words_.clear();
}

void DeletedRows::Finder::Find(RowId key) {
  key_ = key;
  bits_ = BitsIn(rows_.words_, key);
  for (size_t i = 0; i < pages_.size(); ++i) {
    const Run& run = rows_.runs_[i];
    const size_t after = std::ranges::upper_bound(run.page_starts, key) - run.page_starts.begin();
    if (after == 0) continue;
    Page& page = pages_[i];
    if (std::exchange(page.index, after - 1) != after - 1) {
      page.words.resize(std::min(kPageWords, run.size - page.index * kPageWords));
      rows_.file_->ReadAt(run.offset + page.index * kPageWords * sizeof(Word),
                          {reinterpret_cast<char*>(page.words.data()), page.words.size() * sizeof(Word)});
    }
    bits_ |= BitsIn(page.words, key);
  }
}

DeletedRows::DeletedRows(SpillFolder& spill, uint64_t memory)
    : spill_(spill), capacity_(std::max(memory / sizeof(Word), kPageWords)) {}

void DeletedRows::Take(std::span<const Word> words) {
  const std::lock_guard lock(mutex_);
  if (words_.size() + words.size() > capacity_) {
    Merge();
    if (words_.size() > capacity_ / 2) Spill();
  }
  words_.insert(words_.end(), words.begin(), words.end());
}

void DeletedRows::Merge() {
  std::ranges::stable_sort(words_, {}, &Word::key);  // a merge sort, which suits the rising runs that files give
  size_t size = 0;
  for (const Word& word : words_) {
    if (size > 0 && words_[size - 1].key == word.key) {
      words_[size - 1].bits |= word.bits;
    } else {
      words_[size++] = word;
    }
  }
  words_.resize(size);
}

void DeletedRows::Spill() {
  if (!file_) {
    const std::string path = spill_.Path() + "/deletes-" + UniqueId();
    file_.emplace(path, O_RDWR | O_CREAT | O_EXCL);
    unlink(path.c_str());
  }
  Run run{runs_.empty() ? 0 : runs_.back().offset + runs_.back().size * sizeof(Word), words_.size()};
  for (size_t i = 0; i < words_.size(); i += kPageWords) run.page_starts.push_back(words_[i].key);
  file_->WriteAt(run.offset, {reinterpret_cast<const char*>(words_.data()), words_.size() * sizeof(Word)});
  runs_.push_back(std::move(run));
  words_.clear();
}

}  // namespace forager::connectors::files::transactional
