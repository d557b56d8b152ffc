#include "hbase/schema.h"

#include <algorithm>
#include <cctype>

#include "base/error.h"
#include "base/text.h"

namespace forager::hbase {
namespace {

// Letters beyond ASCII are left for the server to judge.
bool IsWord(std::string_view text, std::string_view punctuation) {
  return !text.empty() && std::ranges::all_of(text, [&](unsigned char byte) {
    return byte >= 0x80 || std::isalnum(byte) || punctuation.find(static_cast<char>(byte)) != std::string_view::npos;
  });
}

}  // namespace

TableName TableName::Parse(std::string_view text) {
  TableName table{.name = std::string(text)};
  if (const size_t colon = text.find(':'); colon != std::string_view::npos) {
    table = {std::string(text.substr(0, colon)), std::string(text.substr(colon + 1))};
  }
  if (!IsWord(table.space, "_") || !IsWord(table.name, "_-.") || !IsWord(table.name.substr(0, 1), "_")) {
    Fail("{} is not the name of an HBase table; write name or namespace:name, in letters, digits and _ - .",
         Quote(text));
  }
  return table;
}

std::string TableName::Text() const { return space == "default" ? name : space + ":" + name; }

const Family* Schema::FindFamily(std::string_view name) const {
  const auto found = std::ranges::find(families, name, &Family::name);
  return found == families.end() ? nullptr : &*found;
}

}  // namespace forager::hbase
