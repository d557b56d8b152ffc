// Between instants and what a zone's clocks show. Both count nanoseconds from 1970-01-01 00:00.
#pragma once

#include <absl/time/time.h>

#include <optional>
#include <string>

#include "base/bytes.h"

namespace forager {

// By Java's name: "Asia/Shanghai" or "GMT+08:00". "local" is the machine's. Nothing if the machine does not know it.
std::optional<absl::TimeZone> TryZone(const std::string& name);
// Throws an Error instead.
absl::TimeZone FindZone(const std::string& name);

// Read once.
absl::TimeZone MachineZone();

// An instant, if `text` is ISO 8601 with an offset.
std::optional<Int128> ParseInstant(std::string_view text);

Int128 ToWallClock(Int128 instant, absl::TimeZone zone);

// A time that the clocks show twice is the earlier, and one that they skip is moved on by the gap, as in java.time.
Int128 ToInstant(Int128 wall_clock, absl::TimeZone zone);

}  // namespace forager
