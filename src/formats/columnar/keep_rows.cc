#include "formats/columnar/keep_rows.h"

#include <algorithm>

#include "types/vectors.h"

namespace forager::formats {
namespace {

using Rows = std::span<const uint32_t>;

template <typename T>
void MoveUp(T* elements, Rows rows) {
  for (size_t i = 0; i < rows.size(); ++i) elements[i] = elements[rows[i]];
}

void KeepElements(Vector& values, Rows rows) {
  if (values.GetType().IsNested()) {
    duckdb::SelectionVector selection(rows.size());
    std::ranges::copy(rows, selection.data());
    values.Slice(selection, rows.size());
    return FlattenDeeply(values, rows.size());
  }
  duckdb::ValidityMask& validity = duckdb::FlatVector::Validity(values);
  for (size_t i = 0; !validity.AllValid() && i < rows.size(); ++i) validity.Set(i, validity.RowIsValidUnsafe(rows[i]));
  switch (duckdb::GetTypeIdSize(values.GetType().InternalType())) {
    case 1:
      return MoveUp(Elements<int8_t>(values), rows);
    case 2:
      return MoveUp(Elements<int16_t>(values), rows);
    case 4:
      return MoveUp(Elements<int32_t>(values), rows);
    case 8:
      return MoveUp(Elements<int64_t>(values), rows);
    default:
      static_assert(sizeof(duckdb::string_t) == sizeof(duckdb::hugeint_t));
      return MoveUp(Elements<duckdb::string_t>(values), rows);
  }
}

}  // namespace

void KeepRows(Batch& batch, Rows rows) {
  if (rows.size() == batch.columns.size()) return;
  std::erase_if(batch.bad_values, [&](const BadValue& value) { return !std::ranges::binary_search(rows, value.row); });
  for (BadValue& value : batch.bad_values) value.row = std::ranges::lower_bound(rows, value.row) - rows.begin();
  MoveUp(batch.positions.data(), rows);
  if (rows.empty()) batch.columns.Reset();
  for (size_t i = 0; !rows.empty() && i < batch.columns.ColumnCount(); ++i) KeepElements(batch.columns.data[i], rows);
  batch.columns.SetCardinality(rows.size());
}

}  // namespace forager::formats
