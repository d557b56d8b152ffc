// The table functions over collections.
#include "engine/functions/table_functions.h"

#include <numeric>

#include "base/error.h"
#include "base/text.h"
#include "engine/functions/coercion.h"
#include "engine/functions/function.h"
#include "engine/functions/kernels.h"

namespace forager::engine {
namespace {

const Type kInt = {TypeKind::kInt};

// Gives `out` lists at the same places as those of `lists`.
void ShapeLike(Vector& lists, size_t count, Vector& out) {
  GrowList(out, duckdb::ListVector::GetListSize(lists));
  for (size_t row = 0; row < count; ++row)
    ListAt(out, row) = IsNull(lists, row) ? duckdb::list_entry_t(0, 0) : ListAt(lists, row);
}

// Two rows may share their items, but then they share them all.
void NumberItems(Vector& lists, size_t count, Vector& places) {
  for (size_t row = 0; row < count; ++row) {
    int32_t* first = Elements<int32_t>(places) + ListAt(lists, row).offset;
    std::iota(first, first + ListAt(lists, row).length, 0);
  }
}

template <bool kWithPlace>
Scalar Explode(Call& call) {
  const Type type = call.arguments[0].type;
  const bool is_map = type.kind == TypeKind::kMap;
  if (!is_map && type.kind != TypeKind::kArray)
    Fail("{} takes an ARRAY or a MAP, not {}", call.name, ToUpper(type.Name()));
  Type row = Type::Struct({kWithPlace ? "val" : "col"}, type.children);
  if (is_map) row.field_names = {"key", "value"};
  if (kWithPlace) {
    row.field_names.insert(row.field_names.begin(), "pos");
    row.children.insert(row.children.begin(), kInt);
  }
  return Apply(call.name, Type::Array(std::move(row)), std::move(call.arguments),
               [is_map](Vectors in, size_t count, Vector& out) {
                 ShapeLike(in[0], count, out);
                 Vector& rows = ListItems(out);
                 if (kWithPlace) NumberItems(out, count, Field(rows, 0));
                 Field(rows, kWithPlace ? 1 : 0).Reference(is_map ? MapKeys(in[0]) : ListItems(in[0]));
                 if (is_map) Field(rows, kWithPlace ? 2 : 1).Reference(MapValues(in[0]));
               });
}

Scalar Inline(Call& call) {
  const Type& type = call.arguments[0].type;
  if (type.kind != TypeKind::kArray || type.children[0].kind != TypeKind::kStruct)
    Fail("inline takes an ARRAY of STRUCTs, not {}", ToUpper(type.Name()));
  return std::move(call.arguments[0]);
}

Scalar Stack(Call& call) {
  const Scalar& count = call.arguments[0];
  const std::span<Scalar> values = std::span(call.arguments).subspan(1);
  const Int128 wanted = count.type.IsInteger() && count.value ? std::get<Int128>(*count.value) : 0;
  if (wanted < 1 || wanted > static_cast<Int128>(values.size()) * 2 + 100)
    Fail("stack takes a constant count of rows, and then the values to fill them");
  const auto rows = static_cast<size_t>(wanted);
  const size_t width = (values.size() + rows - 1) / rows;
  Call table = {"array"};
  for (size_t row = 0; row < rows; ++row) {
    Call record = {"named_struct"};
    for (size_t i = 0, next = row * width; i < width; ++i, ++next) {
      record.arguments.push_back(Literal({TypeKind::kString}, fmt::format("col{}", i)));
      record.arguments.push_back(next < values.size() ? std::move(values[next]) : Scalar());
    }
    table.arguments.push_back(Bind(std::move(record)));
  }
  return Bind(std::move(table));
}

constexpr Function::Kind kTable = Function::Kind::kTable;

constexpr Function kFunctions[] = {
    {"explode", "array_or_map", Explode<false>, kTable},
    {"posexplode", "array_or_map", Explode<true>, kTable},
    {"inline", "array_of_structs", Inline, kTable},
    {"stack", "rows, value, [value], ...", Stack, kTable},
};

}  // namespace

std::span<const Function> TableFunctions() { return kFunctions; }

Scalar AtLeastOneRow(Scalar lists) {
  Type type = lists.type;
  return Apply("outer", std::move(type), Arguments(std::move(lists)), [](Vectors in, size_t count, Vector& out) {
    const size_t items = duckdb::ListVector::GetListSize(in[0]);
    duckdb::ListVector::Append(out, ListItems(in[0]), items);
    GrowList(out, 1);
    SetNull(ListItems(out), items);
    for (size_t row = 0; row < count; ++row) {
      const bool has_none = IsNull(in[0], row) || ListAt(in[0], row).length == 0;
      ListAt(out, row) = has_none ? duckdb::list_entry_t(items, 1) : ListAt(in[0], row);
    }
  });
}

Scalar PlacesOfItems(Scalar lists) {
  return Apply("places", Type::Array(kInt), Arguments(std::move(lists)), [](Vectors in, size_t count, Vector& out) {
    ShapeLike(in[0], count, out);
    NumberItems(out, count, ListItems(out));
  });
}

}  // namespace forager::engine
