#include "base/text.h"
#include "jobs/datax/datax.h"
#include "jobs/storage/made_up.h"
#include "types/date_pattern.h"
#include "types/scalars.h"
#include "types/zones.h"

namespace forager::jobs::datax {
namespace {

constexpr int64_t kLongestText = 1 << 20;

// `random` is two values with a comma between them: the ends of a range, of a text's length, or the odds of false and
// true.
Field Random(const Node& column, const Conversions& conversions) {
  const Node& random = column["random"];
  const ColumnType type = ColumnType::Of(column["type"]);
  const std::string pattern =
      column.Find("dateFormat") != nullptr ? PatternOf(column["dateFormat"]) : conversions.datetime_pattern;
  const auto parse = [&](std::string_view text) -> std::optional<int64_t> {
    if (type.kind != Kind::kTime) return ParseInteger(text);
    const auto time = DatePattern(pattern).Parse(Trim(text));
    return time ? std::optional<int64_t>(ToInstant(time->nanos, FindZone(conversions.zone)) / kNanosPerMilli)
                : std::nullopt;
  };
  const std::vector<std::string_view> ends = SplitAt(random.Text(), ',');
  const std::optional<int64_t> low = parse(ends.front());
  const std::optional<int64_t> high = parse(ends.back());
  if (ends.size() != 2 || !low || !high || (*low > *high && type.kind != Kind::kBoolean)) {
    random.Refuse("is {}; it must be the lowest and the highest value, with a comma between them",
                  Quote(random.Text()));
  }
  const std::string& name = column.Path();
  switch (type.kind) {
    case Kind::kLong:
      return {name, type.kind, RandomLong(*low, *high)};
    case Kind::kDouble:
      return {name, type.kind, RandomDouble(*low, *high)};
    case Kind::kBoolean:
      return {name, type.kind, fmt::format("(rand() * ({0}D + {1}D) >= {0}D)", *low, *high)};
    case Kind::kTime:
      return {name, type.kind, fmt::format("CAST({} AS TIMESTAMP)", RandomLong(*low, *high))};
    default:
      if (*low < 0 || *high > kLongestText) random.Refuse("must be lengths from 0 to {}", WithCommas(kLongestText));
      return conversions.As(type, {name, Kind::kText, RandomText(RandomLong(*low, *high))});
  }
}

}  // namespace

Source ReadStream(const Node& side, int64_t channels, Translation& translation) {
  Source source{MadeUpRows(side["sliceRecordCount"].Integer(0, INT64_MAX / channels) * channels)};
  for (const Node& column : side["column"].Items()) {
    const bool is_random = column.Find("random") != nullptr && column.Find("value") == nullptr;
    source.fields.push_back(is_random ? Random(column, translation.conversions)
                                      : Constant(column, translation.conversions));
  }
  return source;
}

}  // namespace forager::jobs::datax
