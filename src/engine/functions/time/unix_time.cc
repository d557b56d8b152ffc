// Seconds since 1970, date patterns and the present.
#include "base/error.h"
#include "base/text.h"
#include "engine/functions/time/arguments.h"
#include "types/zones.h"

namespace forager::engine {
namespace {

const Type kString = {TypeKind::kString};
const Type kBigInt = {TypeKind::kBigInt};

void AddUsualPattern(Call& call) {
  if (call.arguments.size() == 1) call.arguments.push_back(Literal(kString, std::string("yyyy-MM-dd HH:mm:ss")));
}

std::optional<absl::TimeZone> ZoneSetting(const Call& call, std::string_view setting) {
  const std::string name = call.circumstances->settings.Get(setting);
  if (name.empty()) return std::nullopt;
  return EqualsIgnoreCase(name, "local") ? MachineZone() : WithContext(setting, [&] { return FindZone(name); });
}

// Hive 3.1 counts seconds from clocks in UTC, and other versions from the machine's.
std::optional<absl::TimeZone> ZoneOfSeconds(const Call& call) { return ZoneSetting(call, "forager.unix.time.zone"); }

Scalar FromUnixTime(Call& call) {
  CastToInteger(call, 0, TypeKind::kBigInt);
  AddUsualPattern(call);
  return ApplyPrepared(
      call, kString, HivePattern,
      [zone = ZoneOfSeconds(call)](const DatePattern& pattern, Vectors in, size_t row, Vector& out) {
        const auto millis = static_cast<int64_t>(Elements<uint64_t>(in[0])[row] * 1000);  // wraps, as in Java
        const Int128 instant = Int128{millis} * kNanosPerMilli;
        const Int128 clock = zone ? ToWallClock(instant, *zone) : instant;
        StorePrinted(out, row, pattern, clock, zone ? static_cast<int>((clock - instant) / kNanosPerSecond) : 0);
      });
}

// Unlike the others, this gives NULL for what is no pattern.
Scalar DateFormat(Call& call) {
  CastToTimestamp(call, 0);
  const auto compile = [](std::string_view text) -> std::optional<DatePattern> {
    try {
      return HivePattern(text);
    } catch (const Error&) {
      return std::nullopt;
    }
  };
  return ApplyPrepared(call, kString, compile, [](const auto& pattern, Vectors in, size_t row, Vector& out) {
    pattern ? StorePrinted(out, row, *pattern, NanosAt(in[0], row)) : SetNull(out, row);
  });
}

Scalar ParseUnixTime(Call& call) {
  AddUsualPattern(call);
  return ApplyPrepared(call, kBigInt, HivePattern,
                       [zone = ZoneOfSeconds(call)](const DatePattern& pattern, Vectors in, size_t row, Vector& out) {
                         const std::optional<DatePattern::Parsed> parsed = pattern.Parse(BytesAt(in[0], row));
                         if (!parsed || parsed->size == 0) return SetNull(out, row);
                         const Int128 nanos =
                             zone && !parsed->offset_seconds ? ToInstant(parsed->nanos, *zone) : parsed->nanos;
                         const int64_t millis = SplitNanos(nanos, kNanosPerMilli).first;
                         Elements<int64_t>(out)[row] =
                             static_cast<int64_t>(Int128{millis} - parsed->offset_seconds.value_or(0) * 1000) / 1000;
                       });
}

Scalar ToUnixTime(Call& call) {
  if (call.arguments[0].type.IsText()) return ParseUnixTime(call);
  CastToTimestamp(call, 0);
  call.arguments.resize(1);
  return ApplyToFirst(call, kBigInt, RowByRow([zone = ZoneOfSeconds(call)](Vectors in, size_t row, Vector& out) {
                        const Int128 clock = NanosAt(in[0], row);
                        Elements<int64_t>(out)[row] =
                            SplitNanos(zone ? ToInstant(clock, *zone) : clock, kNanosPerSecond).first;
                      }));
}

Int128 NowInMillis(const Call& call) {
  return std::chrono::floor<std::chrono::milliseconds>(call.circumstances->now).time_since_epoch().count();
}

Scalar UnixTime(Call& call) {
  return call.arguments.empty() ? Literal(kBigInt, NowInMillis(call) / 1000) : ToUnixTime(call);
}

Scalar CurrentTimestamp(Call& call) {
  const absl::TimeZone zone = ZoneSetting(call, "hive.local.time.zone").value_or(MachineZone());
  return Literal({TypeKind::kTimestamp}, ToWallClock(NowInMillis(call) * kNanosPerMilli, zone));
}

Scalar CurrentDate(Call& call) { return Cast(CurrentTimestamp(call), {TypeKind::kDate}); }

constexpr Function kFunctions[] = {
    {"current_date", "", CurrentDate},
    {"current_timestamp", "", CurrentTimestamp},
    {"date_format", "time, pattern", DateFormat},
    {"from_unixtime", "seconds, [pattern]", FromUnixTime},
    {"unix_timestamp", "[time], [pattern]", UnixTime},
    {"to_unix_timestamp", "time, [pattern]", ToUnixTime},
};

}  // namespace

std::span<const Function> UnixTimeFunctions() { return kFunctions; }

}  // namespace forager::engine
