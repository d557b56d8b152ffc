#include "connectors/hbase/key_pushdown.h"

#include <algorithm>
#include <limits>

#include "connectors/hbase/encodings.h"
#include "types/scalars.h"

namespace forager::connectors {
namespace {

using hbase::KeyRange;
using Kind = Predicate::Kind;
using Ranges = std::vector<KeyRange>;

bool BoundsBelow(Kind kind) { return kind == Kind::kEqual || kind == Kind::kGreater || kind == Kind::kGreaterOrEqual; }
bool BoundsAbove(Kind kind) { return kind == Kind::kEqual || kind == Kind::kLess || kind == Kind::kLessOrEqual; }

// Both ends belong to it.
struct Interval {
  Int128 low = INT64_MIN;
  Int128 high = INT64_MAX;

  // The x for which `x kind value` holds.
  static Interval Of(Kind kind, Int128 value) {
    Interval interval;
    if (BoundsBelow(kind)) interval.low = value + (kind == Kind::kGreater ? 1 : 0);
    if (BoundsAbove(kind)) interval.high = value - (kind == Kind::kLess ? 1 : 0);
    return interval;
  }
};

// The stored integers that pass a comparison with an integer, a DATE or a TIMESTAMP.
Interval StoredInterval(const Type& type, Kind kind, Int128 value) {
  if (type.kind == TypeKind::kDate) return Interval::Of(kind, value * kMillisPerDay);
  if (type.kind != TypeKind::kTimestamp) return Interval::Of(kind, value);
  const Int128 millis = FloorDivide(value, kNanosPerMilli);
  const bool between_millis = millis * kNanosPerMilli != value;
  return Interval::Of(kind == Kind::kLess && between_millis ? Kind::kLessOrEqual : kind, millis);
}

bool IsStoredAsInteger(const Type& type) {
  return type.IsInteger() || type.kind == TypeKind::kDate || type.kind == TypeKind::kTimestamp;
}

std::string LowBytes(Int128 bits, size_t width) {
  std::string bytes;
  AppendBigEndian<uint64_t>(bytes, static_cast<uint64_t>(bits));
  return bytes.substr(sizeof(uint64_t) - width);
}

void AddBits(Ranges& ranges, Int128 low, Int128 high, size_t width) {
  if (low <= high) ranges.push_back({LowBytes(low, width), KeyRange::OneRow(LowBytes(high, width)).end});
}

// Negative numbers sort after the positive ones.
Ranges BinaryIntegerKeys(Interval values, size_t width) {
  const Int128 sign = Int128{1} << (8 * width - 1);
  Ranges ranges;
  AddBits(ranges, std::max<Int128>(values.low, 0), std::min(values.high, sign - 1), width);
  AddBits(ranges, std::max(values.low, -sign), std::min<Int128>(values.high, -1), width);
  return ranges;
}

// A float is a sign bit and a magnitude that sorts as an integer. Zero and NaN have either sign, and NaN is greatest.
template <typename Float, typename Bits>
Ranges BinaryFloatKeys(Kind kind, Float value) {
  const Int128 sign = Int128{1} << (8 * sizeof(Float) - 1);
  const Int128 magnitude = std::bit_cast<Bits>(value) & (sign - 1);
  const Interval ranks = Interval::Of(kind, value < 0 ? -magnitude : magnitude);
  Ranges ranges;
  AddBits(ranges, std::max<Int128>(ranks.low, 0), std::min(ranks.high, sign - 1), sizeof(Float));
  AddBits(ranges, sign + std::max<Int128>(-ranks.high, 0), sign + std::min(-ranks.low, sign - 1), sizeof(Float));
  const Int128 infinity = std::bit_cast<Bits>(std::numeric_limits<Float>::infinity());
  if (!BoundsAbove(kind)) AddBits(ranges, sign + infinity + 1, 2 * sign - 1, sizeof(Float));
  return ranges;
}

Ranges VerbatimKeys(Kind kind, const std::string& value) {
  if (kind == Kind::kStartsWith) return {KeysStartingWith(value)};
  if (kind == Kind::kLess && value.empty()) return {};
  const std::string next = KeyRange::OneRow(value).end;
  KeyRange range;
  if (BoundsBelow(kind)) range.start = kind == Kind::kGreater ? next : value;
  if (BoundsAbove(kind)) range.end = kind == Kind::kLess ? value : next;
  return {range};
}

// A CHAR or VARCHAR is the start of its key, which may have padding or be too long.
Ranges CutTextKeys(Kind kind, const std::string& value) {
  if (kind == Kind::kEqual || kind == Kind::kStartsWith) return {KeysStartingWith(value)};
  if (BoundsBelow(kind)) return {{value, ""}};
  // Padding sorts after a control character.
  if (std::ranges::any_of(value, [](unsigned char byte) { return byte < ' '; })) return AllKeys();
  return {{"", KeysStartingWith(value).end}};
}

// 7 may be stored as "7", "7.0", "7 ", "007", "+7" or " 7". Blanks, signs and the point all sort before the digits.
Ranges TextIntegerKeys(int64_t value) {
  Ranges ranges = {{"", "-"}};
  if (value >= 0) ranges.push_back({".", "1"});
  if (value <= 0) ranges.push_back({"-", "-1"});
  ranges.push_back({std::to_string(value), std::to_string(value) + '0'});
  return ranges;
}

Ranges TextKeys(const Type& type, const Predicate& test) {
  if (type.kind == TypeKind::kString) return VerbatimKeys(test.kind, std::get<std::string>(test.value));
  if (type.IsText()) return CutTextKeys(test.kind, std::get<std::string>(test.value));
  if (!type.IsInteger() || test.kind != Kind::kEqual) return AllKeys();
  return TextIntegerKeys(static_cast<int64_t>(std::get<Int128>(test.value)));
}

// The key is the field alone, or the field, the separator and more.
Ranges FirstFieldKeys(const Type& type, const Predicate& test, char separator) {
  constexpr size_t kLongestBound = 256;
  Ranges ranges = TextKeys(type, test);
  if (type.IsInteger()) {
    const auto value = static_cast<int64_t>(std::get<Int128>(test.value));
    ranges.push_back(KeysStartingWith(std::to_string(value) + separator));
  } else if (type.IsText() && BoundsAbove(test.kind)) {
    // A field that is the start of the bound is below it, but its separator may carry the key above.
    const auto& value = std::get<std::string>(test.value);
    if (test.kind != Kind::kEqual && (value.size() > kLongestBound || type.kind != TypeKind::kString)) return AllKeys();
    for (size_t size = test.kind == Kind::kEqual ? value.size() : 0; size <= value.size(); ++size) {
      if (size < value.size() || test.kind != Kind::kLess) {
        ranges.push_back(KeysStartingWith(value.substr(0, size) + separator));
      }
    }
  }
  return ranges;
}

Ranges BinaryKeys(const Type& type, const Predicate& test) {
  if (type.kind == TypeKind::kBinary) return VerbatimKeys(test.kind, std::get<std::string>(test.value));
  if (type.kind == TypeKind::kDouble) return BinaryFloatKeys<double, uint64_t>(test.kind, std::get<double>(test.value));
  if (type.kind == TypeKind::kFloat) {
    return BinaryFloatKeys<float, uint32_t>(test.kind, static_cast<float>(std::get<double>(test.value)));
  }
  if (!IsStoredAsInteger(type)) return AllKeys();
  return BinaryIntegerKeys(StoredInterval(type, test.kind, std::get<Int128>(test.value)), formats::BinaryWidth(type));
}

Ranges KeyRanges(const Mapping& mapping, const formats::TextOptions& text, const Predicate& test) {
  if (test.kind == Kind::kAnd) {
    KeySet keys = AllKeys();
    for (const Predicate& operand : test.operands) keys = Intersect(keys, Unite(KeyRanges(mapping, text, operand)));
    return keys;
  }
  if (test.kind == Kind::kOr) {
    Ranges ranges;
    for (const Predicate& operand : test.operands) {
      std::ranges::move(KeyRanges(mapping, text, operand), std::back_inserter(ranges));
    }
    return ranges;
  }
  if (test.column != mapping.key || test.kind == Kind::kIsNull || test.kind == Kind::kIsNotNull) return AllKeys();
  const MappedColumn& key = mapping.columns[mapping.key];
  if (key.binary) return BinaryKeys(key.type, test);
  // Any byte may be stored with an escape before it.
  if (text.escape) return AllKeys();
  if (test.fields.empty()) return TextKeys(key.type, test);
  if (test.fields != std::vector<size_t>{0}) return AllKeys();
  return FirstFieldKeys(key.type.children[0], test, text.separators[formats::kColumnLevel]);
}

Interval TimeInterval(const Mapping& mapping, const Predicate& test) {
  const bool all = test.kind == Kind::kAnd;
  if (all || test.kind == Kind::kOr) {
    Interval times = all ? Interval() : Interval{INT64_MAX, INT64_MIN};
    for (const Predicate& operand : test.operands) {
      const Interval part = TimeInterval(mapping, operand);
      times = all ? Interval{std::max(times.low, part.low), std::min(times.high, part.high)}
                  : Interval{std::min(times.low, part.low), std::max(times.high, part.high)};
    }
    return times;
  }
  if (test.column != mapping.timestamp || (!BoundsBelow(test.kind) && !BoundsAbove(test.kind))) return {};
  return StoredInterval(mapping.columns[test.column].type, test.kind, std::get<Int128>(test.value));
}

}  // namespace

KeySet KeysOf(const Mapping& mapping, const Predicate& predicate) {
  return Unite(KeyRanges(mapping, TextOptionsOf(mapping), predicate));
}

std::optional<hbase::ScanSpec::TimeRange> TimesOf(const Mapping& mapping, const Predicate& predicate) {
  const Interval times = TimeInterval(mapping, predicate);
  const auto from = static_cast<int64_t>(std::clamp<Int128>(times.low, 0, INT64_MAX));
  const auto to = static_cast<int64_t>(std::clamp<Int128>(times.high + 1, from, INT64_MAX));
  // A cell may be stored with the greatest time, which only a scan with no range sees.
  if (!mapping.timestamp || (from == 0 && to == INT64_MAX) || from == INT64_MAX) return std::nullopt;
  return hbase::ScanSpec::TimeRange{from, to};
}

std::optional<std::string> BinaryInteger(const Type& type, const Constant& value) {
  if (!IsStoredAsInteger(type)) return std::nullopt;
  return LowBytes(StoredInterval(type, Kind::kEqual, std::get<Int128>(value)).low, formats::BinaryWidth(type));
}

}  // namespace forager::connectors
