#include "types/vectors.h"

#include <string>

namespace forager {
namespace {

using duckdb::LogicalType;
using duckdb::PhysicalType;

// Fields are found by position, so their names only need to differ.
LogicalType RecordOf(const std::vector<Type>& types, duckdb::child_list_t<LogicalType> fields = {}) {
  for (const Type& type : types) fields.emplace_back("f" + std::to_string(fields.size()), MemoryType(type));
  return LogicalType::STRUCT(std::move(fields));
}

}  // namespace

LogicalType MemoryType(const Type& type) {
  switch (type.kind) {
    case TypeKind::kVoid:
    case TypeKind::kBoolean:
      return LogicalType::BOOLEAN;
    case TypeKind::kTinyInt:
      return LogicalType::TINYINT;
    case TypeKind::kSmallInt:
      return LogicalType::SMALLINT;
    case TypeKind::kInt:
    case TypeKind::kDate:
    case TypeKind::kIntervalYearMonth:
      return LogicalType::INTEGER;
    case TypeKind::kBigInt:
      return LogicalType::BIGINT;
    case TypeKind::kDecimal:
      return LogicalType::DECIMAL(type.precision, type.scale);
    case TypeKind::kFloat:
      return LogicalType::FLOAT;
    case TypeKind::kDouble:
      return LogicalType::DOUBLE;
    case TypeKind::kString:
    case TypeKind::kVarchar:
    case TypeKind::kChar:
    case TypeKind::kBinary:
      return LogicalType::BLOB;
    case TypeKind::kTimestamp:
    case TypeKind::kIntervalDayTime:
      return LogicalType::HUGEINT;
    case TypeKind::kArray:
      return LogicalType::LIST(MemoryType(type.children[0]));
    case TypeKind::kMap:
      return LogicalType::LIST(RecordOf(type.children));
    case TypeKind::kStruct:
      return RecordOf(type.children);
    case TypeKind::kUnion:
      return RecordOf(type.children, {{"tag", LogicalType::TINYINT}});
  }
  __builtin_unreachable();
}

Int128 LoadInteger(Vector& vector, size_t row) {
  switch (vector.GetType().InternalType()) {
    case PhysicalType::BOOL:
    case PhysicalType::INT8:
      return Elements<int8_t>(vector)[row];
    case PhysicalType::INT16:
      return Elements<int16_t>(vector)[row];
    case PhysicalType::INT32:
      return Elements<int32_t>(vector)[row];
    case PhysicalType::INT64:
      return Elements<int64_t>(vector)[row];
    default:
      return ToInt128(Elements<duckdb::hugeint_t>(vector)[row]);
  }
}

void StoreInteger(Vector& vector, size_t row, Int128 value) {
  switch (vector.GetType().InternalType()) {
    case PhysicalType::BOOL:
    case PhysicalType::INT8:
      Elements<int8_t>(vector)[row] = static_cast<int8_t>(value);
      break;
    case PhysicalType::INT16:
      Elements<int16_t>(vector)[row] = static_cast<int16_t>(value);
      break;
    case PhysicalType::INT32:
      Elements<int32_t>(vector)[row] = static_cast<int32_t>(value);
      break;
    case PhysicalType::INT64:
      Elements<int64_t>(vector)[row] = static_cast<int64_t>(value);
      break;
    default:
      Elements<duckdb::hugeint_t>(vector)[row] = ToHugeInt(value);
  }
}

size_t GrowList(Vector& list, size_t count) {
  const size_t first = duckdb::ListVector::GetListSize(list);
  duckdb::ListVector::Reserve(list, first + count);
  duckdb::ListVector::SetListSize(list, first + count);
  return first;
}

void FlattenDeeply(Vector& vector, size_t count) {
  vector.Flatten(count);
  if (vector.GetType().InternalType() == PhysicalType::LIST) {
    FlattenDeeply(ListItems(vector), duckdb::ListVector::GetListSize(vector));
  } else if (vector.GetType().InternalType() == PhysicalType::STRUCT) {
    for (auto& field : duckdb::StructVector::GetEntries(vector)) FlattenDeeply(*field, count);
  }
}

}  // namespace forager
