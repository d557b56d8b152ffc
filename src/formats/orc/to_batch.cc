#include "formats/orc/batches.h"
#include "types/split_nanos.h"

namespace forager::formats {
namespace {

// Fills one batch from the elements of a vector.
class BatchFiller {
 public:
  BatchFiller(Vector& values, Indexes indexes, orc::ColumnVectorBatch& batch)
      : values_(values), indexes_(indexes), batch_(batch) {}

  uint64_t Fill(const Type& type) {
    MarkNulls();
    if (IsBytes(type)) return Strings();
    if (IsList(type)) return Lists(type);
    if (type.kind == TypeKind::kStruct) return Structs(type);
    if (type.kind == TypeKind::kUnion) return Unions(type);
    Numbers(type);
    return indexes_.size() * duckdb::GetTypeIdSize(values_.GetType().InternalType());
  }

 private:
  template <typename OrcBatch>
  OrcBatch& As() {
    return dynamic_cast<OrcBatch&>(batch_);
  }

  // Calls `action` with the place in the batch and the element, for all that are not NULL.
  template <typename T, typename Action>
  void ForEach(const T* elements, Action&& action) {
    const char* present = batch_.notNull.data();
    for (size_t i = 0; i < indexes_.size(); ++i) {
      if (present[i]) action(i, elements[indexes_[i]]);
    }
  }

  template <typename Action>
  void ForEachInteger(Action&& action) {
    WithIntegers(values_, [&](auto* elements) { ForEach(elements, [&](size_t i, auto v) { action(i, Widen(v)); }); });
  }

  void MarkNulls() {
    batch_.resize(indexes_.size());
    batch_.numElements = indexes_.size();
    char* present = batch_.notNull.data();
    std::fill_n(present, indexes_.size(), 1);
    const auto& validity = duckdb::FlatVector::Validity(values_);
    for (size_t i = 0; !validity.AllValid() && i < indexes_.size(); ++i) present[i] = validity.RowIsValid(indexes_[i]);
    batch_.hasNulls = std::memchr(present, 0, indexes_.size()) != nullptr;
  }

  void Numbers(const Type& type) {
    if (auto* floating = dynamic_cast<orc::DoubleVectorBatch*>(&batch_)) {
      const auto store = [&](size_t i, double value) { floating->data[i] = value; };
      type.kind == TypeKind::kFloat ? ForEach(Elements<float>(values_), store)
                                    : ForEach(Elements<double>(values_), store);
    } else if (auto* times = dynamic_cast<orc::TimestampVectorBatch*>(&batch_)) {
      ForEachInteger([&](size_t i, Int128 nanos) {
        std::tie(times->data[i], times->nanoseconds[i]) = SplitNanos(nanos, kNanosPerSecond);
      });
    } else if (auto* narrow = dynamic_cast<orc::Decimal64VectorBatch*>(&batch_)) {
      ForEachInteger([&](size_t i, Int128 value) { narrow->values[i] = value; });
    } else if (auto* wide = dynamic_cast<orc::Decimal128VectorBatch*>(&batch_)) {
      ForEachInteger([&](size_t i, Int128 value) { wide->values[i] = orc::Int128(value >> 64, value); });
    } else {
      ForEachInteger([&data = As<orc::LongVectorBatch>().data](size_t i, Int128 value) { data[i] = value; });
    }
  }

  uint64_t Strings() {
    auto& strings = As<orc::StringVectorBatch>();
    uint64_t bytes = indexes_.size();
    ForEach(Elements<duckdb::string_t>(values_), [&](size_t i, const duckdb::string_t& text) {
      strings.data[i] = const_cast<char*>(text.GetData());
      strings.length[i] = text.GetSize();
      bytes += text.GetSize();
    });
    return bytes;
  }

  uint64_t Lists(const Type& type) {
    const std::vector<uint32_t> items = ItemsOf(values_, indexes_);
    if (type.kind == TypeKind::kArray) {
      auto& list = As<orc::ListVectorBatch>();
      SetOffsets(list.offsets);
      return ToOrcBatch(type.children[0], ListItems(values_), items, *list.elements);
    }
    auto& map = As<orc::MapVectorBatch>();
    SetOffsets(map.offsets);
    return ToOrcBatch(type.children[0], MapKeys(values_), items, *map.keys) +
           ToOrcBatch(type.children[1], MapValues(values_), items, *map.elements);
  }

  void SetOffsets(orc::DataBuffer<int64_t>& offsets) {
    const auto* entries = Elements<duckdb::list_entry_t>(values_);
    offsets[0] = 0;
    for (size_t i = 0; i < indexes_.size(); ++i) {
      offsets[i + 1] = offsets[i] + (batch_.notNull[i] ? entries[indexes_[i]].length : 0);
    }
  }

  uint64_t Structs(const Type& type) {
    uint64_t bytes = 0;
    for (size_t i = 0; i < type.children.size(); ++i) {
      bytes += ToOrcBatch(type.children[i], Field(values_, i), indexes_, *As<orc::StructVectorBatch>().fields[i]);
    }
    return bytes;
  }

  uint64_t Unions(const Type& type) {
    auto& unions = As<orc::UnionVectorBatch>();
    std::vector<std::vector<uint32_t>> by_tag(type.children.size());
    ForEach(Elements<int8_t>(Field(values_, 0)), [&](size_t i, int8_t tag) {
      unions.tags[i] = tag;
      unions.offsets[i] = by_tag[tag].size();
      by_tag[tag].push_back(indexes_[i]);
    });
    uint64_t bytes = 0;
    for (size_t tag = 0; tag < by_tag.size(); ++tag) {
      bytes += ToOrcBatch(type.children[tag], Field(values_, tag + 1), by_tag[tag], *unions.children[tag]);
    }
    return bytes;
  }

  Vector& values_;
  Indexes indexes_;
  orc::ColumnVectorBatch& batch_;
};

}  // namespace

uint64_t ToOrcBatch(const Type& type, Vector& values, Indexes indexes, orc::ColumnVectorBatch& batch) {
  return BatchFiller(values, indexes, batch).Fill(type);
}

}  // namespace forager::formats
