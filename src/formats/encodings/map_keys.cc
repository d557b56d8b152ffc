#include "formats/encodings/map_keys.h"

#include <algorithm>
#include <duckdb/common/vector_operations/vector_operations.hpp>
#include <unordered_set>

#include "types/nested.h"

namespace forager::formats {
namespace {

// The keys of one map, as bytes. Most maps are small, and are searched in order.
class KeySet {
 public:
  void Clear() {
    few_.clear();
    if (!many_.empty()) many_ = decltype(many_)();
  }

  bool Insert(std::string_view key) {
    constexpr size_t kFew = 16;
    if (std::ranges::find(few_, key) != few_.end()) return false;
    if (few_.size() == kFew) return many_.insert(key).second;
    few_.push_back(key);
    return true;
  }

 private:
  std::vector<std::string_view> few_;
  std::unordered_set<std::string_view> many_;
};

}  // namespace

void DropUnusableKeys(Vector& maps, size_t count) {
  Vector& keys = MapKeys(maps);
  const bool is_text = keys.GetType().InternalType() == duckdb::PhysicalType::VARCHAR;
  const size_t width = duckdb::GetTypeIdSize(keys.GetType().InternalType());
  const size_t total = duckdb::ListVector::GetListSize(maps);
  duckdb::SelectionVector kept(total);
  size_t size = 0;
  KeySet seen;
  for (size_t row = 0; row < count; ++row) {
    duckdb::list_entry_t& entry = Elements<duckdb::list_entry_t>(maps)[row];
    if (IsNull(maps, row)) entry = {0, 0};
    const size_t first = size;
    seen.Clear();
    for (size_t i = entry.offset; i < entry.offset + entry.length; ++i) {
      if (IsNull(keys, i)) continue;
      const std::string_view key = is_text ? View(Elements<duckdb::string_t>(keys)[i])
                                           : std::string_view(Elements<char>(keys) + i * width, width);
      if (seen.Insert(key)) kept.set_index(size++, i);
    }
    entry = {first, size - first};
  }
  if (size == total) return;
  Vector items(ListItems(maps).GetType(), duckdb::ListVector::GetListCapacity(maps));
  duckdb::VectorOperations::Copy(ListItems(maps), items, kept, size, 0, 0);
  ListItems(maps).Reference(items);
  duckdb::ListVector::SetListSize(maps, size);
}

void DropUnusableKeysWithin(const Type& type, Vector& values, size_t count) {
  const size_t part_count = IsList(type) ? duckdb::ListVector::GetListSize(values) : count;
  for (size_t i = 0; i < type.children.size(); ++i) {
    DropUnusableKeysWithin(type.children[i], Part(values, type, i), part_count);
  }
  if (type.kind == TypeKind::kMap) DropUnusableKeys(values, count);
}

}  // namespace forager::formats
