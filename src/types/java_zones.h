// The several ways in which Java finds a zone by a name.
#pragma once

#include <absl/time/time.h>

#include <optional>
#include <string_view>

namespace forager {

// One of tzdata's names, such as "Asia/Shanghai" or "PRC".
std::optional<absl::TimeZone> FindRegion(std::string_view name);

// As TimeZone.getTimeZone: a region, one of Java's names of three letters, or "GMT+8"; and "local". Any other name,
// even "UTC+8", stands for UTC. Throws an Error if the machine has no zones to look in.
absl::TimeZone ZoneOrUtc(std::string_view name);

// Takes a name that clocks go by, such as "PDT" or "China Standard Time", and gives its seconds east of UTC. The names
// of the machine's zone come first, so "CST" is China's there and Chicago's elsewhere.
std::optional<int> TakeClockName(std::string_view& text);

}  // namespace forager
