// Intervals to and from Hive's text: months as 1-6, and nanoseconds as 2 03:04:05.000000000.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "base/bytes.h"

namespace forager {

std::optional<int32_t> ParseYearsAndMonths(std::string_view text);
std::optional<Int128> ParseDaysAndTime(std::string_view text);

// Nanoseconds from a number of seconds that fits an INT. Further digits of its fraction are cut.
std::optional<Int128> ParseSeconds(std::string_view text);

void AppendYearsAndMonths(std::string& out, int32_t months);
void AppendDaysAndTime(std::string& out, Int128 nanos);

}  // namespace forager
