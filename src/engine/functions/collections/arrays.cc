// Searching and sorting arrays.
#include <numeric>

#include "base/error.h"
#include "base/text.h"
#include "engine/functions/coercion.h"
#include "engine/functions/collections/containers.h"
#include "engine/functions/elements.h"
#include "engine/functions/function.h"
#include "engine/functions/kernels.h"

namespace forager::engine {
namespace {

// Of the first argument. Throws an Error unless that is an ARRAY.
Type ItemType(const Call& call) {
  const Type& type = call.arguments[0].type;
  if (type.kind != TypeKind::kArray) Fail("{} takes an ARRAY, not {}", call.name, ToUpper(type.Name()));
  return type.children[0];
}

bool HoldsValue(Vectors in, size_t row, const Type& type) {
  if (IsNull(in[0], row) || IsNull(in[1], row)) return false;
  const duckdb::list_entry_t list = ListAt(in[0], row);
  Vector& items = ListItems(in[0]);
  for (size_t item = list.offset; item < list.offset + list.length; ++item) {
    if (std::is_eq(CompareElements(items, item, in[1], row, type))) return true;
  }
  return false;
}

Scalar ArrayContains(Call& call) {
  const Type type = ComparisonType(ItemType(call), call.arguments[1].type);
  return Apply(
      call.name, {TypeKind::kBoolean},
      Arguments(Cast(std::move(call.arguments[0]), Type::Array(type)), Cast(std::move(call.arguments[1]), type)),
      [type](Vectors in, size_t count, Vector& out) {
        for (size_t row = 0; row < count; ++row) Elements<bool>(out)[row] = HoldsValue(in, row, type);
      });
}

// compare(items, a, b) orders two items. Equal ones keep their order.
template <typename Compare>
Scalar Sorted(Call& call, Compare compare) {
  Type type = call.arguments[0].type;
  return ApplyToFirst(call, std::move(type), [compare](Vectors in, size_t count, Vector& out) {
    Vector& items = ListItems(in[0]);
    std::vector<size_t> order;
    for (size_t row = 0; row < count; ++row) {
      if (IsNull(in[0], row)) SetNull(out, row);
      const duckdb::list_entry_t list = IsNull(in[0], row) ? duckdb::list_entry_t(0, 0) : ListAt(in[0], row);
      ListAt(out, row) = {order.size(), list.length};
      order.resize(order.size() + list.length);
      const std::span<size_t> own = std::span(order).last(list.length);
      std::iota(own.begin(), own.end(), list.offset);
      std::ranges::sort(own, [&](size_t a, size_t b) {
        const std::weak_ordering by_value = compare(items, a, b);
        return std::is_eq(by_value) ? a < b : std::is_lt(by_value);
      });
    }
    GrowList(out, order.size());
    Gather(items, order, ListItems(out));
  });
}

Scalar SortArray(Call& call) {
  return Sorted(call, [type = ItemType(call)](Vector& items, size_t a, size_t b) {
    return CompareElements(items, a, items, b, type);
  });
}

Scalar SortArrayBy(Call& call) {
  const Type type = ItemType(call);
  if (type.kind != TypeKind::kStruct) Fail("sort_array_by takes an ARRAY of STRUCTs, not of {}", ToUpper(type.Name()));
  const std::string last = ToLower(Trim(ConstantText(call, call.arguments.size() - 1)));
  const bool has_direction = call.arguments.size() > 2 && (last == "asc" || last == "desc");
  std::vector<size_t> fields;
  for (size_t i = 1; i < call.arguments.size() - (has_direction ? 1 : 0); ++i)
    fields.push_back(FindField(type, ToLower(ConstantText(call, i))));
  return Sorted(call, [type, fields, descending = has_direction && last == "desc"](Vector& items, size_t a, size_t b) {
    if (descending) std::swap(a, b);
    std::weak_ordering order = std::weak_ordering::equivalent;
    for (auto field = fields.begin(); field != fields.end() && std::is_eq(order); ++field)
      order = CompareElements(Field(items, *field), a, Field(items, *field), b, type.children[*field]);
    return order;
  });
}

constexpr Function kFunctions[] = {
    {"array_contains", "array, value", ArrayContains},
    {"sort_array", "array", SortArray},
    {"sort_array_by", "structs, field, [field or direction], ...", SortArrayBy},
};

}  // namespace

std::span<const Function> ArrayFunctions() { return kFunctions; }

}  // namespace forager::engine
