// The types of a file's columns as its header records them: "int,map<string,decimal(10,2)>,struct<:int,:date>".
// Binary cells hold fields by position, so these have no names.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "types/type.h"

namespace forager::formats {

Type WithoutNames(Type type);

std::string PrintTypeList(std::span<const Type> types);

// Throws an Error for any other text.
std::vector<Type> ParseTypeList(std::string_view text);

}  // namespace forager::formats
