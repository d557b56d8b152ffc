// Single values of a vector as text.
#pragma once

#include <string>
#include <string_view>

#include "types/type.h"

namespace duckdb {
class Vector;
}

namespace forager::formats {

// A value of a vector that is flat at every level: NULL, a primitive as text (CHAR padded, BINARY raw), or a nested
// value as Hive's JSON, in which a map's keys and BINARY have no quotes of their own.
void AppendPrinted(std::string& out, duckdb::Vector& values, size_t row, const Type& type);

// A value as the JSON SerDe writes it: valid JSON, with BINARY in Base64. Text is not checked for being UTF-8.
void AppendJson(std::string& out, duckdb::Vector& values, size_t row, const Type& type);
void AppendJsonString(std::string& out, std::string_view text);

// {"name": "text", ...} from pairs of texts, in their order.
template <typename Pairs>
std::string JsonObjectOf(const Pairs& pairs) {
  std::string json = "{";
  for (const auto& [name, text] : pairs) {
    AppendJsonString(json += json.size() > 1 ? ", " : "", name);
    AppendJsonString(json += ": ", text);
  }
  return json + "}";
}

// A primitive value that is not NULL, as Hive's text encoding has it before escaping: CHAR padded, BINARY in Base64.
void AppendPrimitive(std::string& out, duckdb::Vector& values, size_t row, const Type& type);

}  // namespace forager::formats
