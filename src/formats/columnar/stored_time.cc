#include "formats/columnar/stored_time.h"

#include <absl/time/civil_time.h>

#include <algorithm>
#include <cctype>

#include "base/error.h"
#include "base/text.h"

namespace forager::formats {
namespace {

constexpr int32_t kFirstGregorianDay = -141'427;  // 1582-10-15
constexpr int64_t kJulianMarchOfYear0 = -719'470;
constexpr int64_t kDaysInFourYears = 1461;

// "+08:00", alone or after GMT or UTC.
std::optional<absl::TimeZone> ParseOffset(std::string_view name) {
  if (name.starts_with("GMT") || name.starts_with("UTC")) name.remove_prefix(3);
  if (name.empty() || name == "Z") return absl::UTCTimeZone();
  if (name.size() != 6 || (name[0] != '+' && name[0] != '-') || name[3] != ':') return std::nullopt;
  const auto hours = ParseInteger(name.substr(1, 2));
  const auto minutes = ParseInteger(name.substr(4));
  if (!hours || !minutes) return std::nullopt;
  return absl::FixedTimeZone((name[0] == '-' ? -60 : 60) * static_cast<int>(*hours * 60 + *minutes));
}

// A name from a file must not lead out of the folder of zones.
bool IsZoneName(std::string_view name) {
  const auto allowed = [](unsigned char c) { return std::isalnum(c) || c == '/' || c == '_' || c == '+' || c == '-'; };
  return !name.starts_with('/') && std::ranges::all_of(name, allowed);
}

}  // namespace

int32_t FromHybridDays(int32_t days) {
  if (days >= kFirstGregorianDay) return days;
  // In years that start on March 1 the leap day comes last, and a Julian February 29 that we lack becomes March 1.
  const int64_t elapsed = days - kJulianMarchOfYear0;
  const int64_t year = FloorDivide(4 * elapsed + 3, kDaysInFourYears);
  const int64_t day_of_year = elapsed - FloorDivide(year * kDaysInFourYears, 4);
  return static_cast<int32_t>(absl::CivilDay(year, 3, 1) + day_of_year - absl::CivilDay(1970, 1, 1));
}

Int128 FromHybridNanos(Int128 nanos) {
  if (nanos >= Int128{kFirstGregorianDay} * kNanosPerDay) return nanos;
  const auto days = static_cast<int32_t>(FloorDivide(nanos, kNanosPerDay));
  return nanos + (Int128{FromHybridDays(days)} - days) * kNanosPerDay;
}

absl::TimeZone FindZone(const std::string& name) {
  if (const auto fixed = ParseOffset(name)) return *fixed;
  absl::TimeZone zone;
  if (!IsZoneName(name) || !absl::LoadTimeZone(name, &zone)) {
    Fail("the time zone {} is unknown on this machine; install tzdata, or set TZDIR to a folder of zones", Quote(name));
  }
  return zone;
}

absl::TimeZone MachineZone() {
  static const absl::TimeZone kZone = absl::LocalTimeZone();
  return kZone;
}

Int128 StoredTime::ToWallClock(Int128 nanos) const {
  const int64_t seconds = SplitNanos(nanos, kNanosPerSecond).first;
  nanos += Int128{zone.At(absl::FromUnixSeconds(seconds)).offset} * kNanosPerSecond;
  return hybrid ? FromHybridNanos(nanos) : nanos;
}

}  // namespace forager::formats
