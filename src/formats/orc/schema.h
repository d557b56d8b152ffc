#pragma once

#include <memory>
#include <orc/Type.hh>

#include "types/type.h"

namespace forager::formats {

// Hive 0.11's decimals have no declared scale, and are read at this one.
constexpr int kUndeclaredScale = 18;

// Field names keep their letter case. Throws an Error for a type that no Hive table can have.
Type FromOrcType(const orc::Type& type);

std::unique_ptr<orc::Type> ToOrcType(const Type& type);

}  // namespace forager::formats
