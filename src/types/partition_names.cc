#include "types/partition_names.h"

#include <fmt/format.h>

#include <charconv>

#include "base/text.h"

namespace forager {
namespace {

bool NeedsEscape(char c) {
  return static_cast<uint8_t>(c) < ' ' || std::string_view("\"#%'*/:=?\\{[]^\x7F").find(c) != std::string_view::npos;
}

}  // namespace

std::string PartitionLevel(const Column& column, std::string_view value) {
  return EscapeName(column.name) + "=" + EscapeName(value);
}

std::string EscapeName(std::string_view text) {
  std::string name;
  for (const char c : text) {
    if (NeedsEscape(c)) {
      name += fmt::format("%{:02X}", static_cast<uint8_t>(c));
    } else {
      name += c;
    }
  }
  return name;
}

std::string UnescapeName(std::string_view name) {
  std::string text;
  for (const char* at = name.begin(); at < name.end();) {
    uint8_t byte = 0;
    const bool escaped = *at == '%' && name.end() - at >= 3 && std::from_chars(at + 1, at + 3, byte, 16).ptr == at + 3;
    text += escaped ? static_cast<char>(byte) : *at;
    at += escaped ? 3 : 1;
  }
  return text;
}

std::string PartitionName(const Table& table, std::span<const std::string> values) {
  std::vector<std::string> levels;
  levels.reserve(values.size());
  for (size_t i = 0; i < values.size(); ++i) levels.push_back(PartitionLevel(table.partition_columns[i], values[i]));
  return Join(levels, "/");
}

}  // namespace forager
