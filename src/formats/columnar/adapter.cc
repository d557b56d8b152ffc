#include "formats/columnar/adapter.h"

#include <algorithm>
#include <duckdb/common/allocator.hpp>
#include <duckdb/common/vector_operations/vector_operations.hpp>

#include "base/text.h"
#include "formats/columnar/convert.h"
#include "formats/columnar/elements.h"
#include "formats/encodings/map_keys.h"

namespace forager::formats {
namespace {

using duckdb::list_entry_t;

// The part of `from` that fills part `index` of `to`.
std::optional<size_t> MatchPart(const Type& from, const Type& to, size_t index, const Matching& matching) {
  if (to.kind == TypeKind::kStruct) return MatchField(from, index, to.field_names[index], matching.fields_by_name);
  return index < from.children.size() ? std::optional(index) : std::nullopt;
}

bool SameShape(const Type& from, const Type& to, const Matching& matching) {
  if (from.kind == TypeKind::kVoid) return true;
  if (from.IsPrimitive() || to.IsPrimitive()) return from.IsPrimitive() && to.IsPrimitive();
  if (from.kind != to.kind || (to.kind == TypeKind::kUnion && from.children.size() > to.children.size())) return false;
  for (size_t i = 0; i < to.children.size(); ++i) {
    const auto part = MatchPart(from, to, i, matching);
    if (part && !SameShape(from.children[*part], to.children[i], matching)) return false;
  }
  return true;
}

size_t RowOfItem(Vector& list, size_t count, size_t item) {
  const auto* entries = Elements<list_entry_t>(list);
  size_t row = 0;
  while (row + 1 < count && (IsNull(list, row) || item - entries[row].offset >= entries[row].length)) ++row;
  return row;
}

void Adapt(const Type& from, Vector& in, const Type& to, Vector& out, size_t count, const Matching& matching,
           const OnMisfit& on_misfit) {
  if (from.kind == TypeKind::kVoid) return FillNulls(out, count);
  if (from == to) return duckdb::VectorOperations::Copy(in, out, count, 0, 0);
  for (size_t i = 0; i < count; ++i) {
    if (IsNull(in, i)) SetNull(out, i);
  }
  if (to.IsPrimitive()) return ConvertValues(from, in, to, out, count, matching.floats_as_printed, on_misfit);

  size_t part_count = count;
  OnMisfit on_part_misfit = on_misfit;
  if (IsList(to)) {
    part_count = duckdb::ListVector::GetListSize(in);
    GrowList(out, part_count);
    std::copy_n(Elements<list_entry_t>(in), count, Elements<list_entry_t>(out));
    on_part_misfit = [&](size_t item, std::string found, std::string problem) {
      on_misfit(RowOfItem(in, count, item), std::move(found), std::move(problem));
    };
  } else if (to.kind == TypeKind::kUnion) {
    std::copy_n(Elements<int8_t>(Field(in, 0)), count, Elements<int8_t>(Field(out, 0)));
  }
  for (size_t i = 0; i < to.children.size(); ++i) {
    if (const auto part = MatchPart(from, to, i, matching)) {
      Adapt(from.children[*part], Part(in, from, *part), to.children[i], Part(out, to, i), part_count, matching,
            on_part_misfit);
    } else {
      FillNulls(Part(out, to, i), part_count);
    }
  }
}

}  // namespace

std::optional<size_t> MatchField(const Type& stored, size_t index, std::string_view name, bool by_name) {
  const auto& names = stored.field_names;
  if (!by_name) return index < names.size() ? std::optional(index) : std::nullopt;
  auto found = std::ranges::find(names, name);
  if (found == names.end()) found = std::ranges::find_if(names, [&](auto& n) { return EqualsIgnoreCase(n, name); });
  return found == names.end() ? std::nullopt : std::optional<size_t>(found - names.begin());
}

ColumnAdapter::ColumnAdapter(Type stored, const Column& column, Matching matching)
    : stored_(std::move(stored)), wanted_(column.type), matching_(matching) {
  if (stored_ == wanted_) return;
  if (!SameShape(stored_, wanted_, matching_)) {
    Fail("column {} is declared as {} but stored as {}; correct the table's columns", column.name, wanted_.Name(),
         stored_.Name());
  }
  cache_ = std::make_unique<duckdb::VectorCache>(duckdb::Allocator::DefaultAllocator(), MemoryType(stored_));
  values_ = std::make_unique<Vector>(*cache_);
}

void ColumnAdapter::Read(Batch& batch, size_t place, size_t count, const std::function<void(Vector&)>& read) {
  Vector& out = batch.columns.data[place];
  if (!values_) return read(out);
  values_->ResetFromCache(*cache_);
  read(*values_);
  Adapt(stored_, *values_, wanted_, out, count, matching_, [&](size_t row, std::string found, std::string problem) {
    batch.bad_values.push_back({row, place, std::move(found), std::move(problem)});
  });
  DropUnusableKeysWithin(wanted_, out, count);  // a key that does not fit has become NULL
}

void FillNulls(Vector& out, size_t count) {
  for (size_t i = 0; i < count; ++i) SetNull(out, i);
}

}  // namespace forager::formats
