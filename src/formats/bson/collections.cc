// mongodump's folder has DATABASE/NAME.bson and NAME.metadata.json, perhaps with .gz. A name is escaped as in a URL's
// query. One that is too long is cut and ends with %24 and a hash, and its metadata has the whole.
#include "formats/bson/collections.h"

#include <algorithm>
#include <map>
#include <set>

#include "base/text.h"
#include "formats/bson/item.h"
#include "formats/bson/window.h"
#include "io/url.h"

namespace forager::formats::bson {
namespace {

using Kind = Collection::Kind;

constexpr std::string_view kMetadata = ".metadata.json";
constexpr std::string_view kBuckets = ".system.buckets.";

Item ParseMetadata(std::string_view metadata) {
  if (metadata.starts_with("\uFEFF")) metadata.remove_prefix(3);
  return Trim(metadata).empty() ? Item::Document() : Item::FromJson(metadata);
}

bool IsMongoDbsOwn(const Collection& collection) {
  const std::string_view name = collection.name;
  return name == "oplog" || name.starts_with("config.") || name.substr(name.find('.') + 1).starts_with("system.");
}

bool Names(const std::string& wanted, std::string_view name) {
  return name == wanted || name.substr(name.find('.') + 1) == wanted;
}

std::optional<std::string_view> WithoutSuffix(std::string_view name, std::string_view suffix) {
  name.remove_suffix(io::CodecExtension(io::CodecOfFile(name)).size());
  return name.ends_with(suffix) ? std::optional(name.substr(0, name.size() - suffix.size())) : std::nullopt;
}

// LOAD DATA adds this to a name that is taken.
std::string_view WithoutCopyNumber(std::string_view stem) {
  constexpr std::string_view kCopy = "_copy_";
  const size_t at = stem.rfind(kCopy);
  const bool numbered =
      at != std::string_view::npos && stem.find_first_not_of("0123456789", at + kCopy.size()) == std::string_view::npos;
  return numbered ? stem.substr(0, at) : stem;
}

class Folder {
 public:
  Folder(io::FileSystem& files, const std::string& location, const std::vector<io::FileStatus>& found) : files_(files) {
    for (const io::FileStatus& file : found) {
      if (const auto stem = WithoutSuffix(io::BaseName(file.path), kMetadata))
        entries_[{io::Parent(file.path), std::string(*stem)}].metadata = file;
    }
    is_dump_ = !entries_.empty();
    for (const io::FileStatus& file : found) {
      if (!IsMetadata(file)) Add(file);
    }
    for (const auto& [key, entry] : entries_) collections_.push_back({NameOf(location, key.first, key.second, entry)});
  }

  bool IsDump() const { return is_dump_; }

  std::vector<io::FileStatus> Choose(const std::string& location, std::string wanted) {
    if (collections_.empty()) written_.insert(written_.begin(), archives_.begin(), archives_.end());
    if (collections_.empty()) return written_;
    // A collection's file that was moved or loaded has lost the name of its database.
    const std::string bare = wanted.substr(wanted.find('.') + 1);
    const auto names = [](const std::string& name) {
      return [&name](const Collection& collection) { return Names(name, collection.name); };
    };
    const bool one_folder =
        !entries_.begin()->second.metadata && entries_.begin()->first.first == entries_.rbegin()->first.first;
    if (one_folder && std::ranges::none_of(collections_, names(wanted)) &&
        std::ranges::any_of(collections_, names(bare)))
      wanted = bare;

    const size_t index = &ChooseCollection(location, collections_, wanted) - collections_.data();
    const Entry& entry = std::next(entries_.begin(), static_cast<ptrdiff_t>(index))->second;
    collections_[index].kind = KindOf(MetadataOf(entry));
    ChooseCollection(location, collections_, collections_[index].name);
    if (entry.data.empty())
      Fail("{} has no .bson file beside it; check that the dump is complete", entry.metadata->path);
    written_.insert(written_.begin(), entry.data.begin(), entry.data.end());
    return written_;
  }

 private:
  struct Entry {
    std::vector<io::FileStatus> data;
    std::optional<io::FileStatus> metadata;
  };

  void Add(const io::FileStatus& file) {
    const std::string_view name = io::BaseName(file.path);
    const std::string folder = io::Parent(file.path);
    const std::optional<std::string_view> stem = WithoutSuffix(name, ".bson");
    const bool is_prelude = WithoutSuffix(name, "prelude.json") == "";
    is_dump_ = is_dump_ || is_prelude || stem == "system.indexes";
    if (stem && entries_.contains({folder, std::string(*stem)})) {
      std::vector<io::FileStatus>& data = entries_[{folder, std::string(*stem)}].data;
      if (!data.empty() && WithoutSuffix(io::BaseName(data[0].path), ".bson") == stem) {
        Fail("{} and {} are two dumps of one collection; give one of them as the location", data[0].path, file.path);
      }
      data.push_back(file);
    } else if (stem && name.starts_with("part-")) {
      written_.push_back(file);
    } else if (stem) {
      entries_[{folder, std::string(WithoutCopyNumber(*stem))}].data.push_back(file);
    } else if (!is_prelude) {
      archives_.push_back(file);
    }
  }

  std::string MetadataOf(const Entry& entry) const {
    if (!entry.metadata) return "";
    const io::FileStatus& file = *entry.metadata;
    return WithContext(file.path, [&] {
      constexpr size_t kUsual = 64 << 10;
      const auto window = OpenWindow(files_, file, io::CodecOfFile(file.path), 0, file.size);
      return std::string(window->Peek(window->Peek(kUsual).size() < kUsual ? 0 : kLargestDocument));
    });
  }

  std::string NameOf(const std::string& location, const std::string& folder, std::string stem,
                     const Entry& entry) const {
    if (stem == "oplog" && folder == location && !entry.metadata) return stem;
    const bool is_cut = stem.size() > 200 && stem.find("%24") != std::string::npos;
    const Item metadata = ParseMetadata(is_cut ? MetadataOf(entry) : "");
    const Value whole = metadata.View()["collectionName"];
    std::ranges::replace(stem, '+', ' ');
    return fmt::format("{}.{}", io::BaseName(folder), whole.tag == Tag::kString ? whole.Text() : io::Unescape(stem));
  }

  io::FileSystem& files_;
  std::map<std::pair<std::string, std::string>, Entry> entries_;  // by folder and stem
  std::vector<Collection> collections_;                           // in the same order
  std::vector<io::FileStatus> written_;                           // by statements
  std::vector<io::FileStatus> archives_;                          // or any other files
  bool is_dump_ = false;
};

// Readers pass over names that start with _, as those of collections may.
void RefuseHiddenCollections(io::FileSystem& files, const std::string& location, const std::string& wanted) {
  const std::optional<io::FileStatus> status = files.Status(location);
  if (!status || !status->is_folder) return;
  for (const io::FileStatus& file : files.List(location)) {
    const auto stem = WithoutSuffix(io::BaseName(file.path), ".bson");
    if (!stem || !stem->starts_with('_') || !wanted.ends_with(wanted.empty() ? "" : *stem)) continue;
    Fail("{} is hidden, since its name starts with _; give that file itself as the location", file.path);
  }
}

}  // namespace

bool IsMetadata(const io::FileStatus& file) { return WithoutSuffix(file.path, kMetadata).has_value(); }

Kind KindOf(std::string_view metadata) {
  const Item parsed = WithContext("a collection's metadata", [&] { return ParseMetadata(metadata); });
  const Value options = parsed.View()["options"];
  if (!options["timeseries"].IsNull()) return Kind::kTimeSeries;
  return options["viewOn"].IsNull() ? Kind::kPlain : Kind::kView;
}

const Collection& ChooseCollection(std::string_view dump, std::span<const Collection> collections,
                                   const std::string& wanted) {
  std::vector<const Collection*> matches;
  std::vector<std::string> names;
  for (const Collection& collection : collections) {
    names.push_back(collection.name);
    const bool is_only = collections.size() == 1;
    if (wanted.empty() ? is_only || !IsMongoDbsOwn(collection) : Names(wanted, collection.name))
      matches.push_back(&collection);
  }
  const std::string list = Join(std::span(names).first(std::min<size_t>(names.size(), 50)), ", ");
  if (matches.empty() && !wanted.empty()) {
    Fail("{} has no collection {}, only {}{}", dump, wanted, list, DidYouMean(wanted, names));
  }
  if (matches.size() != 1) {
    Fail("{} holds {}: {}; choose one with TBLPROPERTIES ('{}' = 'database.collection')", dump,
         Counted(names.size(), "collection"), list, kNamespaceProperty);
  }
  const Collection& chosen = *matches[0];
  if (chosen.kind == Kind::kView)
    Fail("{} is a view, of which {} holds no documents; read its source", chosen.name, dump);
  if (chosen.kind == Kind::kTimeSeries && chosen.name.find(kBuckets) == std::string::npos) {
    Fail("{} is a time series, of which {} holds buckets and not rows; restore it, and read it from the server",
         chosen.name, dump);
  }
  return chosen;
}

std::vector<io::FileStatus> ChooseFiles(io::FileSystem& files, const std::string& location,
                                        const std::vector<io::FileStatus>& found, const std::string& wanted) {
  std::set<std::string> folders = {location};
  for (const io::FileStatus& file : found) {
    if (IsMetadata(file)) folders.insert(io::Parent(file.path));
    if (file.size == 0 && (file.path.ends_with(".gz") || file.path.ends_with(".archive")))
      Fail("{} is empty; check that the dump is complete", file.path);
  }
  for (const std::string& folder : folders) RefuseHiddenCollections(files, folder, wanted);
  Folder folder(files, location, found);
  return folder.IsDump() || !wanted.empty() ? folder.Choose(location, wanted) : found;
}

}  // namespace forager::formats::bson
