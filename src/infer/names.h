#pragma once

#include <string_view>

namespace forager::infer {

// Whether keys look like data, such as dates or ids, and so make a MAP. There are `keys` in all, which were met `uses`
// times in `owners` documents or rows.
bool KeysAreData(size_t keys, size_t keys_like_values, size_t uses, size_t owners);

bool LooksLikeValue(std::string_view key);

}  // namespace forager::infer
