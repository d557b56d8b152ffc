#include "connectors/files/transactional/contents.h"

#include <algorithm>
#include <map>
#include <mutex>

#include "base/bytes.h"
#include "base/error.h"
#include "base/parallel.h"
#include "base/text.h"
#include "connectors/files/listing.h"
#include "connectors/files/paths.h"
#include "connectors/files/transactional/folders.h"
#include "connectors/files/transactional/tables.h"
#include "formats/orc/events.h"
#include "io/detailed_file_system.h"

namespace forager::connectors::files::transactional {
namespace {

constexpr int kAttempts = 5;
constexpr std::string_view kLengthsSuffix = "_flush_length";
constexpr std::string_view kVersionFile = "_orc_acid_version";  // since Hive 3

// What a partition's own folder holds.
struct Root {
  Choice choice;
  std::vector<io::FileStatus> originals;  // files and folders
};

bool Holds(std::span<const io::FileStatus> entries, std::string_view name) {
  return std::ranges::any_of(entries, [&](const io::FileStatus& entry) { return io::BaseName(entry.path) == name; });
}

// Plain files are named BUCKET_ATTEMPT, and perhaps _copy_N.
int64_t BucketOf(const std::string& path) {
  constexpr int64_t kBuckets = 1 << 12;
  const std::string_view name = io::BaseName(path);
  const std::optional<int64_t> bucket = ParseId(name.substr(0, name.find('_')));
  if (!bucket || *bucket < 0 || *bucket >= kBuckets) {
    Fail(
        "{} is not named as Hive names its files, so the ids of its rows, which deletes refer to, are unknown; move it "
        "out of the table",
        path);
  }
  return *bucket;
}

// Lists one partition.
class Lister {
 public:
  Lister(const Context& context, const Table& table, const Partition& partition, const Committed& committed,
         size_t threads)
      : context_(context),
        table_(table),
        partition_(partition),
        committed_(committed),
        threads_(threads),
        files_(io::DetailedFileSystemFor(partition.storage.location, context.settings)) {}

  // The cleaner removes only what a newer folder supersedes. So if the same folders are chosen before and after their
  // files are listed, none was missed, although no listing is atomic.
  Contents List() {
    Root root = ListRoot();
    for (int attempt = 0; attempt < kAttempts; ++attempt) {
      Contents contents;
      std::exception_ptr failure;
      try {
        contents = ListFiles(root);
      } catch (const Error&) {
        failure = std::current_exception();
      }
      const Root before = std::exchange(root, ListRoot());
      if (before.choice.folders != root.choice.folders) continue;
      if (failure) std::rethrow_exception(failure);
      return contents;
    }
    Fail("{} was compacted each of the {} times that it was listed; run the statement again", Location(), kAttempts);
  }

  // The first original file that an insert-only table has and does not count.
  const std::string& Ignored() const { return ignored_; }

 private:
  const std::string& Location() const { return partition_.storage.location; }

  Root ListRoot() const {
    std::vector<io::FileStatus> entries;
    try {
      entries = files_->List(Location());
    } catch (const Error&) {
      if (!files_->Status(Location())) FailMissing(table_, partition_);
      throw;
    }
    Root root;
    std::vector<Folder> folders;
    for (io::FileStatus& entry : entries) {
      if (IsHidden(io::BaseName(entry.path))) continue;
      if (std::optional<Folder> folder = entry.is_folder ? Folder::Parse(entry.path) : std::nullopt) {
        folders.push_back(std::move(*folder));
      } else {
        root.originals.push_back(std::move(entry));
      }
    }
    root.choice = Choose(std::move(folders), committed_, [&](const Folder& base) { return IsCompacted(base); });
    if (root.choice.has_base) root.originals.clear();
    return root;
  }

  // Hive 1 and 2 leave no mark, but all their bases are compactions', even one that bears an aborted write's number.
  bool IsCompacted(const Folder& base) const {
    const std::vector<io::FileStatus> entries = files_->List(base.path);
    if (Holds(entries, "_metadata_acid")) return true;
    if (Holds(entries, kVersionFile) || !committed_.writes.IsSettled(base.last)) return false;
    return std::ranges::any_of(entries, [&](const io::FileStatus& file) {
      const std::string_view name = io::BaseName(file.path);
      return name.starts_with("bucket_") && ParseId(name.substr(name.find('_') + 1)) && file.size > 0 &&
             !IsInsertOnly(table_) && !formats::HasAcidVersion(*files_, file);
    });
  }

  Contents ListFiles(const Root& root) {
    const std::vector<Folder>& folders = root.choice.folders;
    std::vector<std::vector<DataFile>> found(folders.size());
    ParallelFor(folders.size(), threads_, [&](size_t i) { found[i] = ListFolder(folders[i]); });
    Contents contents{ListOriginals(root.originals)};
    for (size_t i = 0; i < folders.size(); ++i) {
      const bool deletes = folders[i].kind == Folder::Kind::kDeleteDelta;
      std::ranges::move(found[i], std::back_inserter(deletes ? contents.deletes : contents.rows));
    }
    if (!contents.deletes.empty()) NumberPlainRows(contents.rows);
    return contents;
  }

  std::vector<DataFile> ListOriginals(std::span<const io::FileStatus> entries) {
    if (entries.empty()) return {};
    if (IsInsertOnly(table_) && !context_.settings.GetBool("hive.mm.allow.originals", false)) {
      ignored_ = entries.front().path;
      return {};
    }
    std::vector<DataFile> originals;
    for (io::FileStatus& file : FilesAmong(entries)) {
      if (file.size > 0) originals.push_back({std::move(file)});
    }
    return originals;
  }

  // The visible files at any depth, by path.
  std::vector<io::FileStatus> FilesAmong(std::span<const io::FileStatus> entries) const {
    std::vector<io::FileStatus> found;
    for (const io::FileStatus& entry : entries) {
      if (IsHidden(io::BaseName(entry.path))) continue;
      if (entry.is_folder) {
        AddDataFiles(*files_, entry.path, found);
      } else {
        found.push_back(entry);
      }
    }
    std::ranges::sort(found, {}, &io::FileStatus::path);
    return found;
  }

  std::vector<DataFile> ListFolder(const Folder& folder) const {
    const std::vector<io::FileStatus> entries = files_->List(folder.path);
    const std::vector<io::FileStatus> found = FilesAmong(entries);
    const bool is_marked = Holds(entries, kVersionFile);
    std::vector<DataFile> chosen;
    for (const io::FileStatus& status : found) {
      DataFile file{status, !IsInsertOnly(table_) && io::BaseName(status.path).starts_with("bucket_")};
      if (file.has_events) {
        if (status.path.ends_with(kLengthsSuffix)) continue;
        const std::string lengths = status.path + std::string(kLengthsSuffix);
        if (std::ranges::binary_search(found, lengths, {}, &io::FileStatus::path))
          file.status.size = FlushedSize(status, lengths);
        file.all_committed = committed_.writes.HasAll(folder.first, folder.last);
        if (!is_marked && file.status.size > 0) RefuseOldLayout(folder, file.status);
      } else {
        CheckPlain(folder, status);
        file.first_row = {folder.last, std::max<int64_t>(folder.statement, 0)};
      }
      if (file.status.size > 0) chosen.push_back(std::move(file));
    }
    return chosen;
  }

  // Plain rows do not say which write made them, so they count all or not at all.
  void CheckPlain(const Folder& folder, const io::FileStatus& file) const {
    if (folder.kind == Folder::Kind::kBase) return;
    if (folder.kind == Folder::Kind::kDeleteDelta || (folder.first != folder.last && !IsInsertOnly(table_)))
      Fail("{} is no file that Hive writes into such a folder; move it out of the table", file.path);
    if (folder.first != folder.last && !committed_.writes.IsSettled(folder.last)) FailSuperseded(folder);
  }

  // With each commit a streaming writer ends the file with a footer, and appends the size so far to `lengths` as 8
  // big-endian bytes. It removes `lengths` once it has closed the file.
  uint64_t FlushedSize(const io::FileStatus& file, const std::string& lengths) const {
    try {
      const std::string bytes = files_->ReadFlushed(lengths);
      return bytes.size() < 8 ? 0 : LoadBigEndian<uint64_t>(&bytes[bytes.size() / 8 * 8 - 8]);
    } catch (const Error&) {
      if (files_->Status(lengths)) throw;
      return files_->Details(file.path).size;
    }
  }

  // Hive 1 and 2 put updates and deletes among a delta's inserts. Their bases, and deltas of nothing but inserts, read
  // as Hive 3's do. This is checked before any row is read, since a filter or a LIMIT could pass over the evidence.
  void RefuseOldLayout(const Folder& folder, const io::FileStatus& file) const {
    if (folder.kind == Folder::Kind::kDeleteDelta) return;
    const auto allowed = folder.kind == Folder::Kind::kBase ? formats::Operation::kUpdate : formats::Operation::kInsert;
    if (formats::HighestOperation(*files_, file) <= allowed) return;
    Fail(
        "{} has the ACID layout of Hive 1 and 2, with updates or deletes among its inserts, which forager does not "
        "read; "
        "have that Hive run a major compaction of the table",
        file.path);
  }

  // Hive numbers the rows of a folder's plain files through each bucket, in the order of the files' paths. So far
  // `first_row` holds the write and the statement.
  void NumberPlainRows(std::vector<DataFile>& files) const {
    constexpr int64_t kCodecVersion = 1 << 29;
    std::vector<std::pair<const DataFile*, DataFile*>> successions;
    std::map<RowId, DataFile*> latest;
    for (DataFile& file : files) {
      if (file.has_events) continue;
      file.first_row.bucket |= kCodecVersion | BucketOf(file.status.path) << 16;
      if (const DataFile* before = std::exchange(latest[file.first_row], &file))
        successions.emplace_back(before, &file);
    }
    ParallelFor(successions.size(), threads_, [&](size_t i) {
      successions[i].second->first_row.row = formats::CountOrcRows(*files_, successions[i].first->status);
    });
    for (const auto& [before, file] : successions) file->first_row.row += before->first_row.row;
  }

  const Context& context_;
  const Table& table_;
  const Partition& partition_;
  const Committed& committed_;
  size_t threads_;
  std::shared_ptr<io::DetailedFileSystem> files_;
  std::string ignored_;
};

}  // namespace

std::vector<Contents> ListContents(const Context& context, const Table& table, std::span<const Partition> partitions,
                                   const Committed& committed) {
  std::vector<Contents> contents(partitions.size());
  std::once_flag noted;
  ParallelFor(partitions.size(), kParallelRequests, [&](size_t i) {
    Lister lister(context, table, partitions[i], committed, std::max<size_t>(kParallelRequests / partitions.size(), 2));
    contents[i] = lister.List();
    if (lister.Ignored().empty()) return;
    std::call_once(noted, context.note,
                   fmt::format("{} belongs to no write of table {}, so it is passed over, as Hive does; SET "
                               "hive.mm.allow.originals=true if your Hive has that",
                               lister.Ignored(), table.DisplayName()));
  });
  return contents;
}

void RethrowIfCleaned(io::FileSystem& files, const std::string& path) {
  if (files.Status(path)) throw;
  Fail("{} was removed while it was being read, as Hive's cleaner does after a compaction; run the statement again",
       path);
}

}  // namespace forager::connectors::files::transactional
