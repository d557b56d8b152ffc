#include "formats/orc/schema.h"

#include <algorithm>
#include <utility>

#include "base/error.h"

namespace forager::formats {
namespace {

using KindPair = std::pair<TypeKind, orc::TypeKind>;

// The first row that fits counts.
constexpr KindPair kKinds[] = {
    {TypeKind::kBoolean, orc::BOOLEAN},
    {TypeKind::kVoid, orc::BOOLEAN},
    {TypeKind::kTinyInt, orc::BYTE},
    {TypeKind::kSmallInt, orc::SHORT},
    {TypeKind::kInt, orc::INT},
    {TypeKind::kBigInt, orc::LONG},
    {TypeKind::kDecimal, orc::DECIMAL},
    {TypeKind::kFloat, orc::FLOAT},
    {TypeKind::kDouble, orc::DOUBLE},
    {TypeKind::kString, orc::STRING},
    {TypeKind::kVarchar, orc::VARCHAR},
    {TypeKind::kChar, orc::CHAR},
    {TypeKind::kBinary, orc::BINARY},
    {TypeKind::kDate, orc::DATE},
    {TypeKind::kTimestamp, orc::TIMESTAMP},
    {TypeKind::kTimestamp, orc::TIMESTAMP_INSTANT},
    {TypeKind::kArray, orc::LIST},
    {TypeKind::kMap, orc::MAP},
    {TypeKind::kStruct, orc::STRUCT},
    {TypeKind::kUnion, orc::UNION},
};

Type DecimalOf(const orc::Type& type) {
  if (type.getPrecision() == 0) return Type::Decimal(kMaxDecimalPrecision, kUndeclaredScale);
  if (type.getPrecision() > kMaxDecimalPrecision || type.getScale() > type.getPrecision()) {
    Fail("it has the impossible type {}", type.toString());
  }
  return Type::Decimal(static_cast<int>(type.getPrecision()), static_cast<int>(type.getScale()));
}

}  // namespace

Type FromOrcType(const orc::Type& type) {
  const auto* pair = std::ranges::find(kKinds, type.getKind(), &KindPair::second);
  Type result{.kind = pair == std::end(kKinds) ? TypeKind::kBinary : pair->first};  // geometries are bytes
  if (result.kind == TypeKind::kDecimal) return DecimalOf(type);
  if (result.kind == TypeKind::kChar || result.kind == TypeKind::kVarchar) result.length = type.getMaximumLength();
  if (result.IsPrimitive()) return result;
  for (uint64_t i = 0; i < type.getSubtypeCount(); ++i) {
    result.children.push_back(FromOrcType(*type.getSubtype(i)));
    if (result.kind == TypeKind::kStruct) result.field_names.push_back(type.getFieldName(i));
  }
  return result;
}

std::unique_ptr<orc::Type> ToOrcType(const Type& type) {
  const orc::TypeKind kind = std::ranges::find(kKinds, type.kind, &KindPair::first)->second;
  if (kind == orc::DECIMAL) return orc::createDecimalType(type.precision, type.scale);
  if (kind == orc::CHAR || kind == orc::VARCHAR) return orc::createCharType(kind, type.length);
  if (kind == orc::LIST) return orc::createListType(ToOrcType(type.children[0]));
  if (kind == orc::MAP) return orc::createMapType(ToOrcType(type.children[0]), ToOrcType(type.children[1]));
  if (type.IsPrimitive()) return orc::createPrimitiveType(kind);

  auto record = kind == orc::STRUCT ? orc::createStructType() : orc::createUnionType();
  for (size_t i = 0; i < type.children.size(); ++i) {
    if (kind == orc::STRUCT) {
      record->addStructField(type.field_names[i], ToOrcType(type.children[i]));
    } else {
      record->addUnionChild(ToOrcType(type.children[i]));
    }
  }
  return record;
}

}  // namespace forager::formats
