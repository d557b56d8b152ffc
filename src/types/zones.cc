#include "types/zones.h"

#include <algorithm>
#include <cctype>

#include "base/error.h"
#include "base/text.h"
#include "types/split_nanos.h"

namespace forager {
namespace {

// Java's own names for zones, where tzdata has none or another.
constexpr std::pair<std::string_view, const char*> kJavaNames[] = {
    {"ACT", "Australia/Darwin"},
    {"AET", "Australia/Sydney"},
    {"AGT", "America/Argentina/Buenos_Aires"},
    {"ART", "Africa/Cairo"},
    {"AST", "America/Anchorage"},
    {"BET", "America/Sao_Paulo"},
    {"BST", "Asia/Dhaka"},
    {"CAT", "Africa/Harare"},
    {"CNT", "America/St_Johns"},
    {"CST", "America/Chicago"},
    {"CTT", "Asia/Shanghai"},
    {"EAT", "Africa/Addis_Ababa"},
    {"ECT", "Europe/Paris"},
    {"EST", "Etc/GMT+5"},
    {"HST", "Etc/GMT+10"},
    {"IET", "America/Indiana/Indianapolis"},
    {"IST", "Asia/Kolkata"},
    {"JST", "Asia/Tokyo"},
    {"MIT", "Pacific/Apia"},
    {"MST", "Etc/GMT+7"},
    {"NET", "Asia/Yerevan"},
    {"NST", "Pacific/Auckland"},
    {"PLT", "Asia/Karachi"},
    {"PNT", "America/Phoenix"},
    {"PRT", "America/Puerto_Rico"},
    {"PST", "America/Los_Angeles"},
    {"SST", "Pacific/Guadalcanal"},
    {"VST", "Asia/Ho_Chi_Minh"},
};

// "+08:00", "+0800" or "+8", alone or after GMT or UTC.
std::optional<absl::TimeZone> ParseOffset(std::string_view name) {
  if (name.starts_with("GMT") || name.starts_with("UTC")) name.remove_prefix(3);
  if (name.empty() || name == "Z") return absl::UTCTimeZone();
  if (name[0] != '+' && name[0] != '-') return std::nullopt;
  const std::string_view digits = name.substr(1);
  const size_t colon = digits.find(':');
  const size_t hour_digits = digits.size() <= 2 ? digits.size() : std::min(colon, digits.size() - 2);
  const auto hours = ParseInteger(digits.substr(0, hour_digits));
  const auto minutes = digits.size() <= 2 ? 0 : ParseInteger(digits.substr(digits.size() - 2));
  if (!hours || !minutes || *hours < 0 || *hours > 23 || *minutes < 0 || *minutes > 59) return std::nullopt;
  return absl::FixedTimeZone((name[0] == '-' ? -60 : 60) * static_cast<int>(*hours * 60 + *minutes));
}

// A name from a file must not lead out of the folder of zones.
bool IsZoneName(std::string_view name) {
  const auto allowed = [](unsigned char c) { return std::isalnum(c) || c == '/' || c == '_' || c == '+' || c == '-'; };
  return !name.starts_with('/') && std::ranges::all_of(name, allowed);
}

}  // namespace

std::optional<absl::TimeZone> TryZone(const std::string& name) {
  if (name == "local") return MachineZone();
  if (const auto fixed = ParseOffset(name)) return fixed;
  const auto* java = std::ranges::find_if(kJavaNames, [&](const auto& pair) { return pair.first == name; });
  absl::TimeZone zone;
  const bool found = IsZoneName(name) && absl::LoadTimeZone(java == std::end(kJavaNames) ? name : java->second, &zone);
  return found ? std::optional(zone) : std::nullopt;
}

absl::TimeZone FindZone(const std::string& name) {
  if (const auto zone = TryZone(name)) return *zone;
  Fail("the time zone {} is unknown on this machine; install tzdata, or set TZDIR to a folder of zones", Quote(name));
}

absl::TimeZone MachineZone() {
  // Conversions are quick for UTC itself, but not for a file that describes it.
  static const absl::TimeZone kZone = [] {
    const absl::TimeZone zone = absl::LocalTimeZone();
    absl::TimeZone::CivilTransition change;
    const bool is_utc = zone.At(absl::UnixEpoch()).offset == 0 && !zone.NextTransition(absl::InfinitePast(), &change);
    return is_utc ? absl::UTCTimeZone() : zone;
  }();
  return kZone;
}

std::optional<Int128> ParseInstant(std::string_view text) {
  constexpr size_t kDateSize = 10;
  const size_t offset = text.find_first_of("Z+-", kDateSize);
  if (offset == std::string_view::npos) return std::nullopt;
  const std::optional<Int128> wall_clock = ParseTimestamp(text.substr(0, offset));
  if (!wall_clock || (text[offset] == 'Z' && offset + 1 < text.size())) return std::nullopt;
  const std::optional<absl::TimeZone> zone = TryZone(std::string(text.substr(offset)));
  return zone ? std::optional(ToInstant(*wall_clock, *zone)) : std::nullopt;
}

Int128 ToWallClock(Int128 instant, absl::TimeZone zone) {
  if (zone == absl::UTCTimeZone()) return instant;
  const int64_t seconds = SplitNanos(instant, kNanosPerSecond).first;
  return instant + Int128{zone.At(absl::FromUnixSeconds(seconds)).offset} * kNanosPerSecond;
}

Int128 ToInstant(Int128 wall_clock, absl::TimeZone zone) {
  if (zone == absl::UTCTimeZone()) return wall_clock;
  const auto [seconds, nanos] = SplitNanos(wall_clock, kNanosPerSecond);
  return Int128{absl::ToUnixSeconds(zone.At(absl::CivilSecond(1970) + seconds).pre)} * kNanosPerSecond + nanos;
}

}  // namespace forager
