#include "types/type.h"

#include <fmt/format.h>

#include <array>

namespace forager {

Type Type::Decimal(int precision, int scale) {
  return {.kind = TypeKind::kDecimal, .precision = precision, .scale = scale};
}

Type Type::Array(Type element) { return {.kind = TypeKind::kArray, .children = {std::move(element)}}; }

Type Type::Map(Type key, Type value) {
  return {.kind = TypeKind::kMap, .children = {std::move(key), std::move(value)}};
}

Type Type::Struct(std::vector<std::string> names, std::vector<Type> fields) {
  return {.kind = TypeKind::kStruct, .children = std::move(fields), .field_names = std::move(names)};
}

std::string Type::Name() const {
  static constexpr std::array kNames = {"void",
                                        "boolean",
                                        "tinyint",
                                        "smallint",
                                        "int",
                                        "bigint",
                                        "decimal",
                                        "float",
                                        "double",
                                        "string",
                                        "varchar",
                                        "char",
                                        "binary",
                                        "date",
                                        "timestamp",
                                        "interval_year_month",
                                        "interval_day_time",
                                        "array",
                                        "map",
                                        "struct",
                                        "uniontype"};
  std::string name = kNames.at(static_cast<size_t>(kind));
  if (kind == TypeKind::kDecimal) return fmt::format("{}({},{})", name, precision, scale);
  if (kind == TypeKind::kVarchar || kind == TypeKind::kChar) return fmt::format("{}({})", name, length);
  if (IsPrimitive()) return name;
  for (size_t i = 0; i < children.size(); ++i) {
    name += i == 0 ? '<' : ',';
    if (kind == TypeKind::kStruct) name += field_names[i] + ':';
    name += children[i].Name();
  }
  return name + '>';
}

}  // namespace forager
