#include "engine/functions/elements.h"

#include <cmath>
#include <numeric>

#include "engine/functions/kernels.h"
#include "types/nested.h"

namespace forager::engine {
namespace {

std::weak_ordering CompareFloating(double a, double b) {
  if (std::isnan(a) || std::isnan(b)) return std::isnan(a) <=> std::isnan(b);
  return a < b ? std::weak_ordering::less : a > b ? std::weak_ordering::greater : std::weak_ordering::equivalent;
}

std::weak_ordering CompareArrays(Vector& a, size_t a_row, Vector& b, size_t b_row, const Type& item) {
  const duckdb::list_entry_t x = ListAt(a, a_row);
  const duckdb::list_entry_t y = ListAt(b, b_row);
  for (size_t i = 0; i < std::min(x.length, y.length); ++i) {
    const std::weak_ordering order = CompareElements(ListItems(a), x.offset + i, ListItems(b), y.offset + i, item);
    if (std::is_neq(order)) return order;
  }
  return x.length <=> y.length;
}

std::vector<size_t> EntriesByKey(Vector& maps, size_t row, const Type& key) {
  std::vector<size_t> entries(ListAt(maps, row).length);
  std::iota(entries.begin(), entries.end(), ListAt(maps, row).offset);
  Vector& keys = MapKeys(maps);
  std::ranges::sort(entries, [&](size_t a, size_t b) { return std::is_lt(CompareElements(keys, a, keys, b, key)); });
  return entries;
}

// By size, and then entry by entry in the order of the keys.
std::weak_ordering CompareMaps(Vector& a, size_t a_row, Vector& b, size_t b_row, const Type& type) {
  const std::vector<size_t> x = EntriesByKey(a, a_row, type.children[0]);
  const std::vector<size_t> y = EntriesByKey(b, b_row, type.children[0]);
  std::weak_ordering order = x.size() <=> y.size();
  for (size_t i = 0; i < x.size() && std::is_eq(order); ++i) {
    order = CompareElements(MapKeys(a), x[i], MapKeys(b), y[i], type.children[0]);
    if (std::is_eq(order)) order = CompareElements(MapValues(a), x[i], MapValues(b), y[i], type.children[1]);
  }
  return order;
}

// Of structs, or of unions, whose tags come first.
std::weak_ordering CompareRecords(Vector& a, size_t a_row, Vector& b, size_t b_row, const Type& type) {
  std::weak_ordering order = std::weak_ordering::equivalent;
  if (type.kind == TypeKind::kUnion) order = LoadInteger(Field(a, 0), a_row) <=> LoadInteger(Field(b, 0), b_row);
  for (size_t i = 0; i < type.children.size() && std::is_eq(order); ++i)
    order = CompareElements(Part(a, type, i), a_row, Part(b, type, i), b_row, type.children[i]);
  return order;
}

}  // namespace

std::weak_ordering CompareElements(Vector& a, size_t a_row, Vector& b, size_t b_row, const Type& type) {
  if (IsNull(a, a_row) || IsNull(b, b_row)) return IsNull(b, b_row) <=> IsNull(a, a_row);
  if (IsBytes(type)) return BytesAt(a, a_row) <=> BytesAt(b, b_row);
  if (type.IsFloating()) return CompareFloating(LoadFloating(a, a_row), LoadFloating(b, b_row));
  if (type.IsPrimitive()) return LoadInteger(a, a_row) <=> LoadInteger(b, b_row);
  if (type.kind == TypeKind::kArray) return CompareArrays(a, a_row, b, b_row, type.children[0]);
  return type.kind == TypeKind::kMap ? CompareMaps(a, a_row, b, b_row, type) : CompareRecords(a, a_row, b, b_row, type);
}

}  // namespace forager::engine
