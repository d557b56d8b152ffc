#pragma once

#include <string>

#include "types/type.h"

namespace forager::engine {

// The place of a field in a STRUCT. Throws an Error, with the nearest name, if there is none.
size_t FindField(const Type& record, const std::string& name);

}  // namespace forager::engine
