#pragma once

#include <set>
#include <string>
#include <string_view>

namespace forager::infer {

// Gives the columns of a table, or the fields of a STRUCT, names that HiveQL takes and that differ.
class Namer {
 public:
  // In lower case, with _ for punctuation and none at either end. Letters outside ASCII stay.
  std::string NameFor(std::string_view key);

 private:
  std::set<std::string> taken_;
};

// Whether keys look like data, such as dates or ids, and so make a MAP. There are `keys` in all, which were met `uses`
// times in `owners` documents or rows.
bool KeysAreData(size_t keys, size_t keys_like_values, size_t uses, size_t owners);

bool LooksLikeValue(std::string_view key);

}  // namespace forager::infer
