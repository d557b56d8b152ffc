#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace forager {

// In the order of implicit widening from kTinyInt to kDouble.
enum class TypeKind : uint8_t {
  kVoid,  // of a bare NULL
  kBoolean,
  kTinyInt,
  kSmallInt,
  kInt,
  kBigInt,
  kDecimal,
  kFloat,
  kDouble,
  kString,
  kVarchar,
  kChar,
  kBinary,
  kDate,
  kTimestamp,
  kIntervalYearMonth,  // intervals are only ever computed, and never stored
  kIntervalDayTime,
  kArray,
  kMap,
  kStruct,
  kUnion,
};

constexpr int kMaxDecimalPrecision = 38;

// A Hive type. types/vectors.h gives the form of its values in memory.
struct Type {
  TypeKind kind = TypeKind::kVoid;
  int precision = 0;  // DECIMAL
  int scale = 0;      // DECIMAL
  int length = 0;     // CHAR and VARCHAR, in code points
  // ARRAY: the element. MAP: the key and the value. STRUCT: the fields. UNIONTYPE: the alternatives.
  std::vector<Type> children;
  std::vector<std::string> field_names;  // STRUCT, in lower case

  static Type Decimal(int precision, int scale);
  static Type Array(Type element);
  static Type Map(Type key, Type value);
  static Type Struct(std::vector<std::string> names, std::vector<Type> fields);

  bool IsInteger() const { return kind >= TypeKind::kTinyInt && kind <= TypeKind::kBigInt; }
  bool IsFloating() const { return kind == TypeKind::kFloat || kind == TypeKind::kDouble; }
  bool IsNumeric() const { return kind >= TypeKind::kTinyInt && kind <= TypeKind::kDouble; }
  bool IsText() const { return kind >= TypeKind::kString && kind <= TypeKind::kChar; }
  bool IsTime() const { return kind == TypeKind::kDate || kind == TypeKind::kTimestamp; }
  bool IsInterval() const { return kind == TypeKind::kIntervalYearMonth || kind == TypeKind::kIntervalDayTime; }
  bool IsPrimitive() const { return kind < TypeKind::kArray; }

  // As Hive prints it: "map<string,decimal(10,2)>".
  std::string Name() const;

  bool operator==(const Type&) const = default;
};

}  // namespace forager
