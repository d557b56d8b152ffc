// Rows are spooled to local disk first, and sent once the query has ended. So a row that is refused leaves the
// collection as it was, and a statement never reads the documents that it writes.
//
//   block   | document | tag:u8 | update | ...      an insert has the tag of null, and no update
//
// Upserts of one key share a lane, whose blocks are sent in source order. So the last wins.
#include "connectors/mongodb/sink.h"

#include <fcntl.h>

#include <map>
#include <set>

#include "base/cancel.h"
#include "base/rate_cap.h"
#include "base/text.h"
#include "connectors/mongodb/range_cursor.h"
#include "connectors/mongodb/survey.h"
#include "formats/bson/encoder.h"
#include "io/local_file.h"
#include "types/vectors.h"

namespace forager::connectors::mongodb {
namespace {

namespace bson = formats::bson;

constexpr size_t kLanes = 16;
constexpr size_t kBlockBytes = 512 << 10;

// Thread-safe.
class Spool {
 public:
  explicit Spool(SpillFolder& spill) : file_(spill.Path() + "/documents-" + UniqueId(), O_RDWR | O_CREAT | O_EXCL) {}

  void Add(size_t lane, size_t task, std::string_view bytes) {
    std::unique_lock lock(mutex_);
    const uint64_t offset = std::exchange(size_, size_ + bytes.size());
    lanes_.at(lane).emplace(task, std::pair(offset, bytes.size()));
    lock.unlock();
    file_.WriteAt(offset, bytes);
  }

  bool Has(size_t lane) const { return !lanes_.at(lane).empty(); }

  void ForEachBlock(size_t lane, const std::function<void(std::string_view)>& visit) const {
    std::string bytes;
    for (const auto& [task, block] : lanes_.at(lane)) {
      bytes.resize(block.second);
      file_.ReadAt(block.first, bytes);
      visit(bytes);
    }
  }

 private:
  io::LocalFile file_;
  std::mutex mutex_;
  uint64_t size_ = 0;
  std::array<std::multimap<size_t, std::pair<uint64_t, size_t>>, kLanes> lanes_;
};

struct Upserts {
  std::vector<std::string> keys;  // none: every row is inserted
  bool replace = false;
  std::map<std::string, std::set<std::string>> forms;  // of each key, in the collection's first documents

  bool ById() const { return keys.size() == 1 && keys[0] == "_id"; }
};

// Values of different forms are never equal.
std::string FormOf(Value value) {
  if (value.IsInteger() || value.tag == Tag::kDouble || value.tag == Tag::kDecimal) return "number";
  if (value.tag != Tag::kDocument) return std::string(NameOf(value.tag));
  std::vector<std::string> fields;
  ForEachField(value, [&](std::string_view key, Value) { fields.emplace_back(key); });
  return "{" + Join(fields, ", ") + "}";
}

class SpoolWriter : public Writer {
 public:
  SpoolWriter(const bson::Layout& layout, const Upserts& upserts, Spool& spool, size_t task)
      : encoder_(layout), upserts_(upserts), spool_(spool), task_(task) {
    // Such a document then goes unmatched, and the insert that follows fails on its _id.
    const Item no_array = Item::Document("$not", Item::Document("$type", Item::String("array")));
    for (const std::string& path :
         upserts.ById() && !upserts.replace ? encoder_.NestedPaths() : std::vector<std::string>())
      guards_.emplace_back(path, no_array);
  }

  void Write(DataChunk& rows, std::span<const uint64_t>) override {
    encoder_.Bind(rows);
    std::array<size_t, kLanes> before{};
    std::ranges::transform(blocks_, before.begin(), &std::string::size);
    try {
      for (size_t row = 0; row < rows.size(); ++row) upserts_.keys.empty() ? AddInsert(row) : AddUpsert(row);
    } catch (const RefusedRow&) {
      for (size_t lane = 0; lane < kLanes; ++lane) blocks_.at(lane).resize(before.at(lane));
      throw;
    }
    for (size_t lane = 0; lane < kLanes; ++lane) {
      if (blocks_.at(lane).size() >= kBlockBytes) Flush(lane);
    }
  }

  Manifest Finish() override {
    for (size_t lane = 0; lane < kLanes; ++lane) Flush(lane);
    return {};
  }

 private:
  void AddInsert(size_t row) {
    const size_t lane = (task_ + flushes_) % kLanes;
    encoder_.AppendDocument(row, blocks_.at(lane));
    bson::Append(blocks_.at(lane), Tag::kNull);
  }

  void AddUpsert(size_t row) {
    document_.clear();
    encoder_.AppendDocument(row, document_);
    Item::Fields equalities = guards_;
    for (const std::string& key : upserts_.keys) {
      const Value value = key == "_id" ? IdOf(document_) : bson::AsDocument(document_)[key];
      if (value.IsNull() && key == "_id") return AddInsert(row);
      if (value.IsNull()) throw RefusedRow(row, fmt::format("the key {} is NULL; filter such rows out", key));
      if (const auto forms = upserts_.forms.find(key);
          forms != upserts_.forms.end() && !forms->second.contains(FormOf(value))) {
        throw RefusedRow(row, fmt::format("the key {} would be written as {}, but the collection's is {}, so no "
                                          "document would match; change the column's type or bson.types",
                                          key, FormOf(value), *forms->second.begin()));
      }
      equalities.emplace_back(key, Item::Document("$eq", Item::Copy(value)));
    }
    const Item filter = Item::Document(equalities);
    const size_t lane = std::hash<std::string>()(filter.bytes) % kLanes;
    std::string& block = blocks_.at(lane).append(filter.bytes);
    const size_t tag_offset = block.size();
    bson::Append(block, Tag::kDocument);
    if (upserts_.replace) {
      block += document_;
    } else {
      const Tag tag = encoder_.AppendUpdate(row, /*gives_id=*/!upserts_.ById(), block);
      block[tag_offset] = static_cast<char>(tag);
    }
  }

  void Flush(size_t lane) {
    if (blocks_.at(lane).empty()) return;
    spool_.Add(lane, task_, blocks_.at(lane));
    blocks_.at(lane).clear();
    ++flushes_;
  }

  bson::Encoder encoder_;
  const Upserts& upserts_;
  Spool& spool_;
  size_t task_;
  Item::Fields guards_;
  std::array<std::string, kLanes> blocks_;
  size_t flushes_ = 0;
  std::string document_;
};

Upserts UpsertsOf(const Settings& options, const WriteRequest& request) {
  Upserts upserts{.replace = options.GetBool(kReplaceProperty, false)};
  if (!request.overwrite) return upserts;
  const std::string keys = options.Get(kKeyProperty, "_id");
  for (const std::string_view key : SplitAt(keys, ',')) upserts.keys.emplace_back(Trim(key));
  return upserts;
}

class CollectionSink : public Sink {
 public:
  CollectionSink(const Context& context, const Table& table, const WriteRequest& request, const Settings& options)
      : collection_(AddressOf(options), options),
        layout_(bson::Layout::Of(table.columns, options)),
        upserts_(UpsertsOf(options, request)),
        rate_(context.settings, "forager.mongodb.write"),
        spool_(context.spill) {
    if (const auto query = options.Find(kDeleteProperty)) {
      to_delete_ = WithContext(kDeleteProperty, [&] { return Item::FromQuery(*query); });
    }
    if (options.GetBool("mongo.output.imitate", true)) Imitate(ExistingDocuments());
    CheckKeys();
    const auto is_id = [](const bson::Place& column) { return column.path[0].key == "_id"; };
    if (upserts_.ById() && std::ranges::none_of(layout_.columns, is_id)) {
      context.note("no column is mapped to _id, so INSERT OVERWRITE adds every row as a new document");
    }
  }

  std::unique_ptr<Writer> OpenWriter(size_t task) override {
    return std::make_unique<SpoolWriter>(layout_, upserts_, spool_, task);
  }

  std::vector<Task> PlanFinish() override {
    if (to_delete_) collection_.Delete(*to_delete_);
    std::vector<Task> tasks;
    for (size_t lane = 0; lane < kLanes; ++lane) {
      if (spool_.Has(lane)) tasks.emplace_back([this, lane] { return Send(lane); });
    }
    return tasks;
  }

  void Commit(std::span<const Manifest>) override {}

 private:
  void Imitate(const std::vector<std::string>& documents) {
    layout_.Imitate(documents);
    for (const std::string& document : documents) {
      for (const std::string& key : upserts_.keys) {
        if (const Value value = bson::AsDocument(document)[key]; !value.IsNull())
          upserts_.forms[key].insert(FormOf(value));
      }
    }
  }

  void CheckKeys() const {
    std::vector<std::string> fields = {"_id"};
    for (const bson::Place& column : layout_.columns) fields.push_back(column.path[0].key);
    for (const std::string& key : upserts_.keys) {
      if (std::ranges::count(fields, key) == 0)
        Fail("{} names {}, which is none of the top-level fields written: {}", kKeyProperty, Quote(key),
             Join(fields, ", "));
    }
  }

  // A user who may only write sees none.
  std::vector<std::string> ExistingDocuments() {
    try {
      return FirstDocuments(collection_);
    } catch (const ServerError& error) {
      if (error.code != kUnauthorized) throw;
      return {};
    }
  }

  Manifest Send(size_t lane) {
    Manifest manifest;
    std::vector<WriteOperation> operations;
    spool_.ForEachBlock(lane, [&](std::string_view rest) {
      while (!rest.empty()) {
        CheckCancelled();
        const size_t before = rest.size();
        for (operations.clear(); !rest.empty() && operations.size() < rate_.BatchRows(SIZE_MAX);) {
          const Value document = TakeValue(Tag::kDocument, rest);
          const auto tag = static_cast<Tag>(rest.front());
          rest.remove_prefix(1);
          operations.push_back({document, TakeValue(tag, rest), upserts_.replace});
        }
        rate_.WaitFor(operations.size(), before - rest.size());
        Write(operations);
        manifest.written += operations.size();
      }
    });
    return manifest;
  }

  void Write(std::span<const WriteOperation> operations) {
    try {
      collection_.Write(operations);
    } catch (const Error& error) {
      const auto* refusal = dynamic_cast<const ServerError*>(&error);
      const std::string_view advice = upserts_.keys.empty() ? ". INSERT OVERWRITE updates the documents that exist"
                                      : upserts_.ById()
                                          ? ". That document may have an array where the table has a STRUCT or a path"
                                          : "";
      Fail("{}; the collection may now hold some of the rows{}", error.what(),
           refusal != nullptr && refusal->code == kDuplicateKey ? advice : "");
    }
  }

  Collection collection_;
  bson::Layout layout_;
  Upserts upserts_;
  std::optional<Item> to_delete_;
  RateCap rate_;
  Spool spool_;
};

}  // namespace

std::unique_ptr<Sink> OpenSink(const Context& context, const Table& table, const WriteRequest& request) {
  return std::make_unique<CollectionSink>(context, table, request, OptionsOf(table, context.settings));
}

}  // namespace forager::connectors::mongodb
