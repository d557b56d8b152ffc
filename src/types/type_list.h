// Types as a Metastore or a file's header records them: "int,map<string,decimal(10,2)>,struct<a:int,:date>". Binary
// cells hold fields by position, so there these have no names.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "types/type.h"

namespace forager {

// The SerDe property of a partition whose files were written with these types, which are no longer the table's.
constexpr std::string_view kWrittenTypesProperty = "forager.written.types";

Type WithoutNames(Type type);

std::string PrintTypeList(std::span<const Type> types);

// Throws an Error for any other text.
std::vector<Type> ParseTypeList(std::string_view text);

}  // namespace forager
