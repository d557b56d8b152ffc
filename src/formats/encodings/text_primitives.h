// The primitive types in Hive's text encoding.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "formats/encodings/hive_text.h"
#include "types/date_pattern.h"

namespace forager::formats {

std::unique_ptr<Decoder> MakePrimitiveDecoder(const Type& type, const TextOptions& options);

inline bool IsNullCell(std::string_view cell, const TextOptions& options) {
  return IsAbsent(cell) || (cell == options.null_format && options.reads_null_format);
}

// The words for BadValue::problem, with the likely cause, for text that is no value of the primitive `type`.
std::string ExplainBadText(std::string_view text, const Type& type, const TextOptions& options);

// The problem of a nested value, given that of its `part`.
std::string ExplainBadPart(std::string_view part, std::string problem);

// "an INT", "a DECIMAL(10,2)"
std::string WithArticle(const Type& type);

// Reads a TIMESTAMP by the first entry of timestamp.formats that fits, else in the usual form. An offset gives UTC.
class TimestampParser {
 public:
  explicit TimestampParser(const std::vector<std::string>& formats);

  std::optional<Int128> operator()(std::string_view text) const;

 private:
  std::vector<std::optional<DatePattern>> patterns_;  // nothing stands for "millis"
};

}  // namespace forager::formats
