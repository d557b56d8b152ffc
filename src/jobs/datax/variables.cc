#include <algorithm>
#include <cctype>

#include "formats/encodings/printed.h"
#include "jobs/datax/datax.h"

namespace forager::jobs::datax {
namespace {

// The name and the size of the variable that starts `text`.
std::pair<std::string_view, size_t> VariableAt(std::string_view text) {
  const size_t start = text.starts_with("${") ? 2 : 1;
  const auto in_name = [](unsigned char c) { return std::isalnum(c) != 0 || c == '_'; };
  const size_t end = std::ranges::find_if_not(text.substr(start), in_name) - text.begin();
  if (start == 2 && !text.substr(end).starts_with('}')) return {};
  return {text.substr(start, end - start), end + start - 1};
}

std::string Escaped(const std::string& value) {
  std::string json;
  formats::AppendJsonString(json, value);
  return json.substr(1, json.size() - 2);
}

}  // namespace

Substitution Substitute(std::string_view text, const Settings& defines) {
  Substitution result;
  for (bool in_string = false; !text.empty();) {
    size_t size = in_string && text[0] == '\\' ? 2 : 1;
    if (!in_string && text.starts_with("//")) size = text.find('\n');
    if (!in_string && text.starts_with("/*")) size = text.find("*/");
    if (text[0] == '"') in_string = !in_string;
    const auto [name, written] = text[0] == '$' ? VariableAt(text) : std::pair<std::string_view, size_t>();
    if (const std::optional<std::string> value = name.empty() ? std::nullopt : defines.Find(name)) {
      result.text += in_string ? Escaped(*value) : *value;
      size = written;
    } else {
      if (!name.empty() && text[1] == '{' && result.unset.empty()) result.unset = name;
      result.text += text.substr(0, size);
    }
    text.remove_prefix(std::min(size, text.size()));
  }
  return result;
}

}  // namespace forager::jobs::datax
