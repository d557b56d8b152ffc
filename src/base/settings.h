#pragma once

#include <cstdint>
#include <initializer_list>
#include <map>
#include <optional>
#include <string>
#include <string_view>

namespace forager {

// Named text values: a run's settings, or a table's properties. Names are case-sensitive. The typed getters trim the
// value, and throw an Error that names the setting if it does not parse.
class Settings {
 public:
  using Map = std::map<std::string, std::string, std::less<>>;

  Settings() = default;
  Settings(std::initializer_list<Map::value_type> entries) : entries_(entries) {}

  void Set(std::string name, std::string value) { entries_.insert_or_assign(std::move(name), std::move(value)); }
  void Erase(const std::string& name) { entries_.erase(name); }
  void Override(const Settings& other);

  bool Has(std::string_view name) const { return entries_.contains(name); }
  std::optional<std::string> Find(std::string_view name) const;
  std::string Get(std::string_view name, std::string_view fallback = "") const;
  bool GetBool(std::string_view name, bool fallback) const;
  int64_t GetInt(std::string_view name, int64_t fallback) const;
  uint64_t GetSize(std::string_view name, uint64_t fallback) const;

  const Map& Entries() const { return entries_; }
  bool operator==(const Settings&) const = default;

 private:
  Map entries_;
};

// A count of bytes such as "4096", "512MB", "1.5g" or "2 GiB". Units are powers of 1024.
std::optional<uint64_t> ParseSize(std::string_view text);

}  // namespace forager
