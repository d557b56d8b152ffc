// Instants, which are TIMESTAMPs in UTC, and what the clocks of a zone show for them.
#include "base/text.h"
#include "engine/functions/time/arguments.h"
#include "types/java_zones.h"
#include "types/zone_offsets.h"
#include "types/zones.h"

namespace forager::engine {
namespace {

const Type kTimestamp = {TypeKind::kTimestamp};

using Reader = std::function<std::optional<Int128>(std::string_view)>;

Reader ReaderFor(const std::string& pattern, const ZoneOffsets* zone) {
  if (pattern == "millis") {
    return [](std::string_view text) -> std::optional<Int128> {
      const std::optional<int64_t> millis = ParseInteger(text);
      if (!millis || !IsInCalendar(*millis)) return std::nullopt;
      return Int128{*millis} * kNanosPerMilli;
    };
  }
  if (pattern == "iso8601") {
    return [zone](std::string_view text) {
      const std::optional<Int128> wall_clock = ParseTimestamp(text);
      return wall_clock ? zone->ToInstant(*wall_clock) : ParseInstant(text);
    };
  }
  return [parser = DatePattern(pattern), zone](std::string_view text) -> std::optional<Int128> {
    const std::optional<DatePattern::Parsed> parsed = parser.Parse(text);
    if (!parsed || parsed->size != text.size()) return std::nullopt;
    return parsed->offset_seconds ? parsed->nanos - Int128{*parsed->offset_seconds} * kNanosPerSecond
                                  : zone->ToInstant(parsed->nanos);
  };
}

// (text, zone, pattern...)
Scalar Parse(Call& call) {
  const ZoneOffsets* zone = &ZoneOffsets::Of(FindZone(ConstantText(call, 1)));
  std::vector<Reader> readers;
  for (size_t i = 2; i < call.arguments.size(); ++i) readers.push_back(ReaderFor(ConstantText(call, i), zone));
  call.arguments[0] = AsText(std::move(call.arguments[0]));
  return ApplyToFirst(call, kTimestamp, RowByRow([readers](Vectors in, size_t row, Vector& out) {
                        for (const Reader& read : readers) {
                          if (const auto instant = read(TrimBlanks(BytesAt(in[0], row))))
                            return StoreInteger(out, row, *instant);
                        }
                        SetNull(out, row);
                      }));
}

// (instant, zone, pattern)
Scalar Format(Call& call) {
  const ZoneOffsets* zone = &ZoneOffsets::Of(FindZone(ConstantText(call, 1)));
  const DatePattern pattern(ConstantText(call, 2));
  call.arguments[0] = Cast(std::move(call.arguments[0]), kTimestamp);
  return ApplyToFirst(call, {TypeKind::kString}, Writing([zone, pattern](Vectors in, size_t row, std::string& text) {
                        const Int128 instant = LoadInteger(in[0], row);
                        const Int128 wall_clock = zone->ToWallClock(instant);
                        pattern.Append(text, wall_clock, static_cast<int>((wall_clock - instant) / kNanosPerSecond));
                      }));
}

// A number is an instant too, as CAST reads it.
template <Int128 (ZoneOffsets::*kShift)(Int128) const>
Scalar Shift(Call& call) {
  call.arguments[0] = Cast(std::move(call.arguments[0]), kTimestamp);
  return ApplyPrepared(
      call, kTimestamp, [](std::string_view name) { return &ZoneOffsets::Of(ZoneOrUtc(name)); },
      [](const ZoneOffsets* zone, Vectors in, size_t row, Vector& out) {
        StoreTimestamp(out, row, (zone->*kShift)(NanosAt(in[0], row)));
      });
}

Scalar Millis(Call& call) {
  call.arguments[0] = Cast(std::move(call.arguments[0]), kTimestamp);
  return ApplyToFirst(call, {TypeKind::kBigInt}, RowByRow([](Vectors in, size_t row, Vector& out) {
                        StoreInteger(out, row, FloorDivide(LoadInteger(in[0], row), kNanosPerMilli));
                      }));
}

constexpr Function kFunctions[] = {
    {"from_utc_timestamp", "time, zone", Shift<&ZoneOffsets::ToWallClock>},
    {"to_utc_timestamp", "time, zone", Shift<&ZoneOffsets::ToInstant>},
    {"parse_timestamp", "text, zone, pattern, [next], ...", Parse},
    {"format_timestamp", "instant, zone, pattern", Format},
    {"unix_millis", "instant", Millis},
};

}  // namespace

std::span<const Function> InstantFunctions() { return kFunctions; }

}  // namespace forager::engine
