// row_key_column, as BitSail's parser takes it.
//
//   key     [_] items [_]
//   items   each a literal, $(column) or md5(items), and joined by _ whether or not one is written between them
#pragma once

#include <functional>

#include "jobs/node.h"

namespace forager::jobs::bitsail {

// The key as an expression of text. `column` gives the text of the column with that name, or throws an Error.
std::string RowKeyExpression(const Node& key, const std::function<std::string(const std::string& name)>& column);

}  // namespace forager::jobs::bitsail
