// What DatePattern's printer and parsers share.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

#include "types/date_pattern.h"

namespace forager::date_parts {

using Part = DatePattern::Part;
using Names = std::span<const std::string_view>;

inline constexpr std::string_view kMonths[] = {"January", "February", "March",     "April",   "May",      "June",
                                               "July",    "August",   "September", "October", "November", "December"};
inline constexpr std::string_view kWeekdays[] = {"Sunday",   "Monday", "Tuesday", "Wednesday",
                                                 "Thursday", "Friday", "Saturday"};
inline constexpr std::string_view kHalves[] = {"AM", "PM"};
inline constexpr std::string_view kEras[] = {"BC", "AD"};

inline bool IsOffset(const Part& part) { return part.letter == 'Z' || part.letter == 'X' || part.letter == 'z'; }

// The words that a field is shown in; none for a number.
inline Names NamesOf(const Part& part) {
  if ((part.letter == 'M' || part.letter == 'L') && part.width >= 3) return kMonths;
  if (part.letter == 'E') return kWeekdays;
  if (part.letter == 'a') return kHalves;
  return part.letter == 'G' ? kEras : Names();
}

// Takes one of the names, or its first three letters, in any case, and gives its index.
std::optional<int> TakeName(std::string_view& text, Names names);

// A year of two digits lies in the century that starts here: 80 years before the run, in milliseconds from 1970.
int64_t CenturyStart();
int WidenYear(int two_digits);

}  // namespace forager::date_parts
