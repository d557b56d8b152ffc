#pragma once

#include <cstdint>
#include <memory>
#include <mutex>
#include <optional>
#include <span>
#include <vector>

#include "base/context.h"
#include "connectors/files/transactional/contents.h"
#include "io/local_file.h"

namespace forager::connectors::files::transactional {

// A set of rows' ids. Each write numbers its rows from 0, so neighbours share a word of 64 bits. What does not fit in
// memory goes to disk in sorted runs. It is filled first, and then read.
class DeletedRows {
 public:
  struct Word {
    RowId key;  // with the row's number divided by 64
    uint64_t bits = 0;
  };

  // Gathers ids on one thread.
  class Adder {
   public:
    explicit Adder(DeletedRows& rows) : rows_(rows) {}

    void Add(RowId id);
    void Flush();

   private:
    DeletedRows& rows_;
    std::vector<Word> words_;
  };

  // Looks ids up on one thread, fastest if they rise.
  class Finder {
   public:
    explicit Finder(const DeletedRows& rows) : rows_(rows), pages_(rows.runs_.size()) {}

    bool Has(RowId id) {
      const RowId key = KeyOf(id);
      if (key != key_) Find(key);
      return (bits_ & BitOf(id)) != 0;
    }

   private:
    struct Page {
      size_t index = SIZE_MAX;
      std::vector<Word> words;
    };

    void Find(RowId key);

    const DeletedRows& rows_;
    std::vector<Page> pages_;  // the one last read of each run
    std::optional<RowId> key_;
    uint64_t bits_ = 0;
  };

  DeletedRows(SpillFolder& spill, uint64_t memory);

  // Called once all adders are flushed.
  void Finish() { Merge(); }

 private:
  struct Run {
    uint64_t offset = 0;
    size_t size = 0;
    std::vector<RowId> page_starts;
  };

  static RowId KeyOf(RowId id) { return {id.write, id.bucket, id.row >> 6}; }
  static uint64_t BitOf(RowId id) { return uint64_t{1} << (id.row & 63); }

  void Take(std::span<const Word> words);
  void Merge();
  void Spill();

  SpillFolder& spill_;
  size_t capacity_;  // in words
  std::mutex mutex_;
  std::vector<Word> words_;
  std::optional<io::LocalFile> file_;
  std::vector<Run> runs_;
};

}  // namespace forager::connectors::files::transactional
