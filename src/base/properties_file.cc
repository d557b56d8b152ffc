#include "base/properties_file.h"

#include <simdutf.h>

#include <charconv>

#include "base/text.h"

namespace forager {
namespace {

std::string Unescape(std::string_view text) {
  std::string plain;
  for (size_t i = 0; i < text.size(); ++i) {
    std::u16string units;
    for (uint16_t unit = 0; text.substr(i).starts_with("\\u") && i + 6 <= text.size(); i += 6) {
      if (std::from_chars(&text[i + 2], &text[i] + 6, unit, 16).ptr != &text[i] + 6) break;
      units += static_cast<char16_t>(unit);
    }
    std::string encoded(3 * units.size(), '\0');
    plain.append(encoded.data(), simdutf::convert_utf16_to_utf8(units.data(), units.size(), encoded.data()));
    if (i == text.size()) break;
    const bool escaped = text[i] == '\\' && i + 1 < text.size();
    const size_t letter = escaped ? std::string_view("tnrf").find(text[++i]) : std::string_view::npos;
    plain += letter == std::string_view::npos ? text[i] : "\t\n\r\f"[letter];
  }
  return plain;
}

void AddEntry(std::string_view line, Settings& settings) {
  size_t end = 0;
  while (end < line.size() && std::string_view("=: \t").find(line[end]) == std::string_view::npos) {
    end += line[end] == '\\' && end + 1 < line.size() ? 2 : 1;
  }
  std::string_view value = Trim(line.substr(end));
  if (value.starts_with('=') || value.starts_with(':')) value = Trim(value.substr(1));
  settings.Set(Unescape(line.substr(0, end)), Unescape(value));
}

}  // namespace

Settings ParsePropertiesFile(std::string_view text) {
  if (text.starts_with("\uFEFF")) text.remove_prefix(3);
  Settings settings;
  std::string entry;
  for (std::string_view line : SplitAt(text, '\n')) {
    line = Trim(line);
    if (entry.empty() && (line.empty() || line.starts_with('#') || line.starts_with('!'))) continue;
    const bool goes_on = (line.size() - (line.find_last_not_of('\\') + 1)) % 2 == 1;
    entry += line.substr(0, line.size() - (goes_on ? 1 : 0));
    if (!goes_on) AddEntry(std::exchange(entry, {}), settings);
  }
  if (!entry.empty()) AddEntry(entry, settings);
  return settings;
}

}  // namespace forager
