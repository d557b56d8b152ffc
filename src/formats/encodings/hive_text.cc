#include "formats/encodings/hive_text.h"

#include <simdutf.h>

#include "base/error.h"
#include "base/text.h"
#include "types/scalars.h"

namespace forager::formats {
namespace {

// Hive's rule: a number from -128 to 127 is that byte, and any other text the low byte of its first character.
char DelimiterByte(std::string_view text, char fallback) {
  if (text.empty()) return fallback;
  const bool is_number = text.find_first_not_of("+-0123456789") == std::string_view::npos;
  if (const auto number = is_number ? ParseInteger(text) : std::nullopt; number && *number >= -128 && *number <= 127) {
    return static_cast<char>(*number);
  }
  std::u16string wide(text.size(), 0);
  const bool is_utf8 = simdutf::convert_utf8_to_utf16le(text.data(), text.size(), wide.data()) > 0;
  return is_utf8 ? static_cast<char>(wide.front()) : text.front();
}

std::string Separators(const Settings& properties) {
  std::string separators = {
      DelimiterByte(properties.Get("field.delim", properties.Get("serialization.format")), 1),
      DelimiterByte(properties.Get("collection.delim", properties.Get("colelction.delim")), 2),  // Hive 2's spelling
      DelimiterByte(properties.Get("mapkey.delim"), 3)};
  for (const auto& [first, last] : {std::pair{4, 8}, {11, 11}, {14, 26}, {28, 31}, {128, 255}}) {
    for (int byte = first; byte <= last; ++byte) separators.push_back(static_cast<char>(byte));
  }
  if (properties.GetBool("hive.serialization.extend.additional.nesting.levels", false)) return separators;
  return separators.substr(0, properties.GetBool("hive.serialization.extend.nesting.levels", false) ? 24 : 8);
}

// A list with commas between its entries, and \, for a comma within one.
std::vector<std::string> TimestampFormats(std::string_view list) {
  std::vector<std::string> formats;
  for (const std::string_view part : SplitAt(list, ',')) {
    if (!formats.empty() && formats.back().ends_with('\\')) {
      formats.back().back() = ',';
      formats.back().append(part);
    } else if (!Trim(part).empty()) {
      formats.emplace_back(Trim(part));
    }
  }
  return formats;
}

}  // namespace

TextOptions TextOptions::From(const Settings& properties) {
  const std::optional<std::string> escape = properties.Find("escape.delim");
  return {.separators = Separators(properties),
          .escape = escape ? std::optional(DelimiterByte(*escape, '\\')) : std::nullopt,
          .escape_line_ends = properties.GetBool("serialization.escape.crlf", false),
          .null_format = properties.Get("serialization.null.format", "\\N"),
          .last_takes_rest = properties.GetBool("serialization.last.column.takes.rest", false),
          .extended_booleans = properties.GetBool("hive.lazysimple.extended_boolean_literal", false),
          .timestamp_formats = TimestampFormats(properties.Get("timestamp.formats"))};
}

char TextOptions::Separator(size_t level) const {
  if (level < separators.size()) return separators[level];
  Fail(
      "the type nests deeper than the {} levels that text has separators for; set the table property "
      "'hive.serialization.extend.additional.nesting.levels'='true', or store the table as ORC",
      separators.size());
}

}  // namespace forager::formats
