// Walks a type and its vector together.
#pragma once

#include "types/vectors.h"

namespace forager {

// The values of a nested type's child. The parts of an ARRAY or MAP have one element for each item.
inline Vector& Part(Vector& vector, const Type& type, size_t index) {
  if (type.kind == TypeKind::kArray) return ListItems(vector);
  if (type.kind == TypeKind::kMap) return Field(ListItems(vector), index);
  return Field(vector, type.kind == TypeKind::kUnion ? index + 1 : index);
}

inline bool IsList(const Type& type) { return type.kind == TypeKind::kArray || type.kind == TypeKind::kMap; }

// Whether the elements are string_t.
inline bool IsBytes(const Type& type) { return type.IsText() || type.kind == TypeKind::kBinary; }

}  // namespace forager
