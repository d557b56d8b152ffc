// Text as Hive's functions and casts read it. Unlike the parsers of scalars.h, which serve stored values, these carry a
// field that is out of range into the next: 2020-02-30 is 2020-03-01. They give nothing for a day past 32 bits.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "base/bytes.h"

namespace forager {

// y-M-d, alone or before a blank.
std::optional<int32_t> ReadLeadingDate(std::string_view text);

// y-M-d H:m:s[.f]; ISO 8601 with a T and no zone; yyyy-MM-dd HH:mm:ss[.f] with a zone, which is ignored; or else the
// midnight of a leading date.
std::optional<Int128> CastTextToTimestamp(std::string_view text);

// A leading date, or else the day of such a timestamp.
std::optional<int32_t> CastTextToDate(std::string_view text);

}  // namespace forager
