// Hive pads a CHAR when it reads or casts one, but not when a function such as upper() makes one. The type of such a
// result says how far it is padded, as that width plus one in `precision`, which a CHAR has no other use for.
#pragma once

#include "types/type.h"

namespace forager {

// In code points. 0 for all but a CHAR.
inline int PaddedWidth(const Type& type) {
  return type.kind != TypeKind::kChar ? 0 : type.precision > 0 ? type.precision - 1 : type.length;
}

// Leaves other types than CHAR as they are.
inline Type PaddedTo(int width, Type type) {
  if (type.kind == TypeKind::kChar) type.precision = width == type.length ? 0 : width + 1;
  return type;
}

// Makes it the type of a stored column.
inline void PadFully(Type& type) {
  if (type.kind == TypeKind::kChar) type.precision = 0;
  for (Type& child : type.children) PadFully(child);
}

}  // namespace forager
