#include "base/settings.h"

#include <charconv>
#include <cmath>

#include "base/error.h"
#include "base/text.h"

namespace forager {

void Settings::Override(const Settings& other) {
  for (const auto& [name, value] : other.entries_) Set(name, value);
}

std::optional<std::string> Settings::Find(std::string_view name) const {
  const auto entry = entries_.find(name);
  return entry == entries_.end() ? std::nullopt : std::optional(entry->second);
}

std::string Settings::Get(std::string_view name, std::string_view fallback) const {
  return Find(name).value_or(std::string(fallback));
}

bool Settings::GetBool(std::string_view name, bool fallback) const {
  const std::optional<std::string> text = Find(name);
  if (!text) return fallback;
  if (EqualsIgnoreCase(Trim(*text), "true")) return true;
  if (EqualsIgnoreCase(Trim(*text), "false")) return false;
  Fail("{} is {}; set it to true or false", name, Quote(*text));
}

int64_t Settings::GetInt(std::string_view name, int64_t fallback) const {
  const std::optional<std::string> text = Find(name);
  if (!text) return fallback;
  const std::string_view digits = Trim(*text);
  int64_t value = 0;
  const auto [end, error] = std::from_chars(digits.begin(), digits.end(), value);
  if (error != std::errc() || end != digits.end()) Fail("{} is {}; set it to a whole number", name, Quote(*text));
  return value;
}

uint64_t Settings::GetSize(std::string_view name, uint64_t fallback) const {
  const std::optional<std::string> text = Find(name);
  if (!text) return fallback;
  const std::optional<uint64_t> size = ParseSize(*text);
  if (!size) Fail("{} is {}; set it to a size such as 256MB", name, Quote(*text));
  return *size;
}

std::optional<uint64_t> ParseSize(std::string_view text) {
  text = Trim(text);
  double size = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), size, std::chars_format::fixed);
  if (error != std::errc()) return std::nullopt;
  std::string unit = ToLower(Trim({end, text.end()}));
  if (const size_t power = unit.empty() ? std::string_view::npos : std::string_view("kmgt").find(unit.front());
      power != std::string_view::npos) {
    size = std::ldexp(size, 10 * static_cast<int>(power + 1));
    unit.erase(0, unit.ends_with("ib") ? 2 : 1);
  }
  if ((!unit.empty() && unit != "b") || !(size >= 0 && size < 0x1p63)) return std::nullopt;
  return static_cast<uint64_t>(size);
}

}  // namespace forager
