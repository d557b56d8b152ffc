#include "formats/parquet/shredder.h"

#include <parquet/column_writer.h>

#include <memory>

#include "formats/columnar/elements.h"
#include "formats/parquet/schema.h"
#include "formats/parquet/times.h"

namespace forager::formats {
namespace {

// The entries that every leaf below a part starts from. Those that are as defined as the part's slot stand for its
// `elements`, in order. The others ended higher up, at a NULL or an empty list.
struct Entries {
  std::vector<int16_t> definitions;
  std::vector<int16_t> repetitions;
  std::vector<uint32_t> elements;
  Levels slot;
};

// Goes down to the elements that are not NULL.
void DropNulls(Vector& values, Entries& entries) {
  const int16_t defined = entries.slot.definition++;
  if (duckdb::FlatVector::Validity(values).AllValid()) {
    for (int16_t& level : entries.definitions) level += level == defined ? 1 : 0;
    return;
  }
  size_t next = 0;
  size_t kept = 0;
  for (int16_t& level : entries.definitions) {
    if (level != defined) continue;
    const uint32_t element = entries.elements[next++];
    if (IsNull(values, element)) continue;
    entries.elements[kept++] = element;
    ++level;
  }
  entries.elements.resize(kept);
}

// Goes down from lists that are not NULL to their items.
Entries ToItems(Vector& list, const Entries& lists) {
  Entries items{.elements = ItemsOf(list, lists.elements), .slot = ItemLevels(lists.slot)};
  items.definitions.reserve(lists.definitions.size() + items.elements.size());
  items.repetitions.reserve(items.definitions.capacity());
  size_t next = 0;
  for (size_t i = 0; i < lists.definitions.size(); ++i) {
    const bool present = lists.definitions[i] == lists.slot.definition;
    const size_t length = present ? Elements<duckdb::list_entry_t>(list)[lists.elements[next++]].length : 0;
    items.definitions.push_back(length == 0 ? lists.definitions[i] : items.slot.definition);
    items.repetitions.push_back(lists.repetitions[i]);
    for (size_t item = 1; item < length; ++item) {
      items.definitions.push_back(items.slot.definition);
      items.repetitions.push_back(items.slot.repetition);
    }
  }
  return items;
}

parquet::Int96 ToInt96(Int128 nanos) {
  const auto [days, rest] = SplitNanos(nanos, kNanosPerDay);
  return {
      {static_cast<uint32_t>(rest), static_cast<uint32_t>(rest >> 32), static_cast<uint32_t>(days + kJulianDayOf1970)}};
}

class LeafWriter {
 public:
  LeafWriter(parquet::ColumnWriter& leaf, Vector& values, const Entries& entries)
      : leaf_(leaf), values_(values), entries_(entries) {}

  void Write() {
    switch (leaf_.type()) {
      case parquet::Type::BOOLEAN:
        return WriteAs<parquet::BooleanType>(Elements<bool>(values_), std::identity());
      case parquet::Type::INT32:
        return WithIntegers(values_, [&](auto* elements) {
          WriteAs<parquet::Int32Type>(elements, [](auto value) { return static_cast<int32_t>(Widen(value)); });
        });
      case parquet::Type::INT64:
        return WriteAs<parquet::Int64Type>(Elements<int64_t>(values_), std::identity());
      case parquet::Type::INT96:
        return WriteAs<parquet::Int96Type>(Elements<duckdb::hugeint_t>(values_),
                                           [](duckdb::hugeint_t nanos) { return ToInt96(ToInt128(nanos)); });
      case parquet::Type::FLOAT:
        return WriteAs<parquet::FloatType>(Elements<float>(values_), std::identity());
      case parquet::Type::DOUBLE:
        return WriteAs<parquet::DoubleType>(Elements<double>(values_), std::identity());
      case parquet::Type::BYTE_ARRAY:
        return WriteAs<parquet::ByteArrayType>(Elements<duckdb::string_t>(values_), [](const duckdb::string_t& text) {
          return parquet::ByteArray(View(text));
        });
      default:
        return WriteDecimals();
    }
  }

 private:
  template <typename Physical, typename T, typename Convert>
  void WriteAs(const T* elements, Convert&& convert) {
    const auto stored = std::make_unique_for_overwrite<typename Physical::c_type[]>(entries_.elements.size());
    std::ranges::transform(entries_.elements, stored.get(), [&](uint32_t i) { return convert(elements[i]); });
    static_cast<parquet::TypedColumnWriter<Physical>&>(leaf_).WriteBatch(
        std::ssize(entries_.definitions), entries_.definitions.data(), entries_.repetitions.data(), stored.get());
  }

  // Each is the last bytes of its big-endian form.
  void WriteDecimals() {
    std::string bytes(entries_.elements.size() * sizeof(Int128), '\0');
    char* end = bytes.data();
    const int size = leaf_.descr()->type_length();
    WithIntegers(values_, [&](auto* elements) {
      WriteAs<parquet::FLBAType>(elements, [&](auto element) {
        const Int128 value = Widen(element);
        end = StoreBigEndian<uint64_t>(StoreBigEndian<uint64_t>(end, value >> 64), value);
        return parquet::FLBA(reinterpret_cast<const uint8_t*>(end - size));
      });
    });
  }

  parquet::ColumnWriter& leaf_;
  Vector& values_;
  const Entries& entries_;
};

void Shred(const Type& type, Vector& values, Entries entries, bool optional, parquet::RowGroupWriter& group,
           int& leaf) {
  if (optional) DropNulls(values, entries);
  if (type.IsPrimitive()) return LeafWriter(*group.column(leaf++), values, entries).Write();
  if (type.kind != TypeKind::kStruct) entries = ToItems(values, entries);
  for (size_t i = 0; i < type.children.size(); ++i) {
    const bool is_key = type.kind == TypeKind::kMap && i == 0;
    Shred(type.children[i], Part(values, type, i), entries, !is_key, group, leaf);
  }
}

}  // namespace

void ShredRows(std::span<const Column> columns, DataChunk& rows, parquet::RowGroupWriter& group) {
  const Indexes all = AllRows(rows.size());
  const Entries entries{std::vector<int16_t>(all.size()), std::vector<int16_t>(all.size()), {all.begin(), all.end()}};
  int leaf = 0;
  for (size_t i = 0; i < columns.size(); ++i) Shred(columns[i].type, rows.data[i], entries, true, group, leaf);
}

}  // namespace forager::formats
