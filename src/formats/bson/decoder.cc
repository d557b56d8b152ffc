// Every value of a batch starts out absent, and a field that is met makes its own present. So a document costs only as
// much as it has fields, however many columns the table has.
#include "formats/bson/decoder.h"

#include <algorithm>

#include "base/text.h"
#include "formats/bson/primitives.h"
#include "formats/bson/text.h"
#include "formats/encodings/map_keys.h"
#include "types/nested.h"
#include "types/point.h"
#include "types/scalars.h"

namespace forager::formats::bson {

using duckdb::list_entry_t;
using duckdb::ListVector;
using duckdb::string_t;

// The vector of a column, or of a part of one.
struct Target {
  // `base` is the node of the document, or of the item of the nearest list above.
  Target(const Place& place, size_t column, KeyNode& base)
      : place(place), kind(place.form == Form::kJson ? TypeKind::kVoid : place.type.kind), column(column) {
    base.Add(place.path, /*wanted=*/true).targets.push_back(this);
    if (IsList(place.type)) items = std::make_unique<KeyNode>();
    for (const Place& part : place.parts)
      parts.push_back(std::make_unique<Target>(part, column, items ? *items : base));
  }

  template <typename T>
  T& At(size_t row) {
    return reinterpret_cast<T*>(elements)[row];
  }

  // Takes a vector that has room for `rows`. The elements of a list's items move whenever it grows.
  void Bind(Vector& to, size_t rows) {
    vector = &to;
    elements = to.GetData();
    if (present.size() < rows) present.resize(rows);
    if (items) return ReserveItems(capacity);
    for (size_t i = 0; i < parts.size(); ++i) parts[i]->Bind(Field(to, i), rows);
  }

  void ReserveItems(size_t count) {
    ListVector::Reserve(*vector, count);
    capacity = ListVector::GetListCapacity(*vector);
    parts[0]->Bind(place.type.kind == TypeKind::kMap ? MapValues(*vector) : ListItems(*vector), capacity);
  }

  // Makes what is absent NULL, and everything absent again.
  void Settle(size_t rows) {
    Lift(rows);
    if (std::memchr(present.data(), 0, rows) != nullptr) {
      auto& validity = duckdb::FlatVector::Validity(*vector);
      validity.EnsureWritable();
      for (size_t row = 0; row < rows; ++row)
        validity.GetData()[row / 64] &= ~(uint64_t{present[row] == 0} << row % 64);
      for (size_t row = 0; items && row < rows; ++row) {
        if (present[row] == 0) At<list_entry_t>(row) = {0, 0};
      }
    }
    std::fill_n(present.begin(), rows, 0);
    if (items) ListVector::SetListSize(*vector, size);
    for (const auto& part : parts) part->Settle(items ? size : rows);
    size = 0;
  }

  // A STRUCT is present wherever one of its fields is, even one that is mapped to a path outside it.
  void Lift(size_t rows) {
    for (size_t i = 0; !items && i < parts.size(); ++i) {
      parts[i]->Lift(rows);
      std::ranges::transform(std::span(present).first(rows), parts[i]->present, present.begin(), std::bit_or());
    }
  }

  const Place& place;
  TypeKind kind;  // kVoid keeps it from the quick paths
  size_t column;  // in the batch
  Vector* vector = nullptr;
  duckdb::data_ptr_t elements = nullptr;
  std::vector<uint8_t> present;
  std::vector<std::unique_ptr<Target>> parts;
  std::unique_ptr<KeyNode> items;  // of a list, as are `size` and `capacity`
  size_t size = 0;
  size_t capacity = 0;
};

class Decoder::State {
 public:
  State(const Layout& layout, std::span<const size_t> columns, Sightings& sightings)
      : layout_(layout), sightings_(sightings) {
    for (const Place& place : layout.columns) Claim(place);
    for (const size_t index : columns) {
      columns_.push_back(std::make_unique<Target>(layout.columns[index], columns_.size(), root_));
    }
  }

  ~State() { Report(root_, ""); }

  void Decode(std::span<const std::string_view> documents, Batch& batch) {
    batch_ = &batch;
    batch.columns.SetCardinality(documents.size());
    for (const auto& column : columns_) column->Bind(batch.columns.data[column->column], kBatchRows);
    try {
      for (row_ = 0; row_ < documents.size(); ++row_) {
        readable_end_ = documents[row_].end();
        ReadFields(root_, AsDocument(documents[row_]), row_);
      }
    } catch (const Malformed& error) {
      throw MalformedRow(row_, error.what());
    }
    for (const auto& column : columns_) {
      column->Settle(documents.size());
      DropUnusableKeysWithin(column->place.type, *column->vector, documents.size());
    }
  }

  void Survey(std::string_view document) {
    ForEachField(AsDocument(document), [&](std::string_view key, Value) {
      if (KeyNode* node = root_.Find(key).node) node->visit = ++visits_;
    });
  }

 private:
  void Claim(const Place& place) {
    root_.Add(place.path, /*wanted=*/false);
    if (place.type.kind == TypeKind::kStruct) std::ranges::for_each(place.parts, [&](auto& part) { Claim(part); });
  }

  void ReadFields(KeyNode& parent, Value document, size_t row) {
    const uint64_t visit = ++visits_;
    Spelling** guess = &parent.first;
    for (std::string_view rest = BodyOf(document); !rest.empty();) {
      const auto tag = static_cast<Tag>(rest.front());
      rest.remove_prefix(1);
      Spelling* spelling = *guess;
      if (spelling == nullptr || !spelling->Starts(rest, readable_end_)) [[unlikely]] {
        std::string_view after = rest;
        spelling = *guess = &parent.Find(TakeName(after));
      }
      guess = &spelling->next;
      const std::string_view key(rest.data(), spelling->key.size());
      rest.remove_prefix(key.size() + 1);
      const Value value = TakeValue(tag, rest);
      KeyNode* const node = spelling->node;
      if (node == nullptr || (node->visit == visit && !Supersedes(*node, key, value, row))) continue;
      node->visit = visit;
      node->met_as = key;
      Read(*node, value, row);
    }
  }

  // For a second field of one document that matches `node`. The exact name wins, and of equal names the last.
  [[gnu::cold]] bool Supersedes(KeyNode& node, std::string_view key, Value value, size_t row) {
    if (key != node.key && node.met_as == node.key) return false;
    const bool ambiguous = key != node.key && key != node.met_as;
    ForEachTarget(node, [&](Target& target) {
      target.present[row] = 0;
      if (!ambiguous) return;
      Refuse(target, value,
             fmt::format("is in {}, and the document has {} too; name one in {}", Quote(key), Quote(node.met_as),
                         kMappingProperty));
    });
    return !ambiguous;
  }

  static void ForEachTarget(const KeyNode& node, const std::function<void(Target&)>& visit) {
    for (Target* target : node.targets) visit(*target);
    for (const auto& [key, child] : node.Children()) ForEachTarget(child, visit);
  }

  [[gnu::always_inline]] void Read(KeyNode& node, Value value, size_t row) {
    bool descend = value.HasFields() && node.HasWantedChildren();
    for (Target* target : node.targets) {
      const bool stored = StoreCommon(*target, value, row) || StoreRare(*target, value, row);
      target->present[row] = stored ? 1 : 0;
      descend = descend && (stored || target->kind != TypeKind::kStruct);
    }
    if (descend) ReadFields(node, value, row);
  }

  [[gnu::always_inline]] static bool StoreCommon(Target& target, Value value, size_t row) {
    if (target.kind == TypeKind::kString && value.tag == Tag::kString) {
      Point(target.At<string_t>(row), value.Text());
      return IsUtf8(value.Text());
    }
    if (target.kind == TypeKind::kDouble && value.tag == Tag::kDouble) {
      target.At<double>(row) = value.Double();
    } else if (target.kind == TypeKind::kInt && value.tag == Tag::kInt32) {
      target.At<int32_t>(row) = Load<int32_t>(value.bytes.data());
    } else if (target.kind == TypeKind::kBigInt && value.IsInteger()) {
      target.At<int64_t>(row) = value.Integer();
    } else {
      return target.kind == TypeKind::kStruct && value.tag == Tag::kDocument;
    }
    return true;
  }

  bool StoreRare(Target& target, Value value, size_t row) {
    const Type& type = target.place.type;
    if (value.IsNull()) return false;
    if (value.tag == Tag::kObjectId && target.kind == TypeKind::kString) return StoreObjectId(target, value, row);
    if (value.tag == Tag::kObjectId && IsObjectIdStruct(type)) return StoreObjectIdStruct(target, value, row);
    if (target.kind == TypeKind::kArray && value.tag == Tag::kArray) return StoreList(target, value, row);
    if (target.kind == TypeKind::kMap && value.tag == Tag::kDocument) return StoreList(target, value, row);
    if (type.IsPrimitive() && StorePrimitive(value, type, target.place.form, layout_.zone, *target.vector, row))
      return true;
    if (value.tag != Tag::kString || !value.Text().empty()) Refuse(target, value, ExplainMisfit(value, type));
    return false;
  }

  static bool StoreObjectId(Target& target, Value value, size_t row) {
    string_t hex = duckdb::StringVector::EmptyString(*target.vector, 2 * value.bytes.size());
    StoreHex(hex.GetDataWriteable(), value.bytes);
    hex.Finalize();
    target.At<string_t>(row) = hex;
    return true;
  }

  static bool StoreObjectIdStruct(Target& target, Value value, size_t row) {
    for (const auto& part : target.parts) {
      part->place.type.IsText() ? void(StoreObjectId(*part, value, row))
                                : StoreInteger(*part->vector, row, kObjectIdMark);
      part->present[row] = 1;
    }
    return true;
  }

  bool StoreList(Target& list, Value value, size_t row) {
    const size_t first = list.size;
    ForEachField(value, [&](std::string_view key, Value item) {
      if (list.size == list.capacity) list.ReserveItems(2 * list.capacity);
      if (list.kind == TypeKind::kMap && !StoreKey(list, key)) return;
      Read(*list.items, item, list.size++);
    });
    list.At<list_entry_t>(row) = {first, list.size - first};
    return true;
  }

  bool StoreKey(Target& map, std::string_view key) {
    const Type& type = map.place.type.children[0];
    if (StoreParsed(key, type, layout_.zone, MapKeys(*map.vector), map.size)) return true;
    batch_->bad_values.push_back({row_, map.column, std::string(key),
                                  fmt::format("is a key of {} that is no {}", map.place.name, ToUpper(type.Name()))});
    return false;
  }

  [[gnu::cold]] void Refuse(const Target& target, Value value, std::string problem) {
    std::string found;
    AppendText(found, value);
    if (&target != columns_[target.column].get()) problem = fmt::format("in {} {}", target.place.name, problem);
    batch_->bad_values.push_back({row_, target.column, std::move(found), std::move(problem)});
  }

  void Report(const KeyNode& parent, const std::string& prefix) {
    for (const Target* target : parent.targets) {
      if (target->items) Report(*target->items, prefix);
    }
    const std::vector<std::string> keys = parent.KeysMet();
    for (const auto& [key, node] : parent.Children()) {
      if (!node.wanted) continue;
      bool mapped = false;
      ForEachTarget(node, [&](const Target& target) { mapped = mapped || target.place.mapped; });
      sightings_.Add(prefix + key, mapped, node.visit != 0, keys);
      Report(node, prefix + key + ".");
    }
  }

  const Layout& layout_;
  Sightings& sightings_;
  KeyNode root_;
  std::vector<std::unique_ptr<Target>> columns_;
  uint64_t visits_ = 0;

  Batch* batch_ = nullptr;
  size_t row_ = 0;
  const char* readable_end_ = nullptr;
};

Decoder::Decoder(const Layout& layout, std::span<const size_t> columns, Sightings& sightings)
    : state_(std::make_unique<State>(layout, columns, sightings)) {}

Decoder::~Decoder() = default;

void Decoder::Decode(std::span<const std::string_view> documents, Batch& batch) { state_->Decode(documents, batch); }

void Decoder::Survey(std::string_view document) { state_->Survey(document); }

}  // namespace forager::formats::bson
