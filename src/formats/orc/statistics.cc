#include "formats/orc/statistics.h"

#include <cmath>

#include "formats/columnar/stored_time.h"
#include "types/scalars.h"

namespace forager::formats {
namespace {

// Sets both bounds if the statistics are of the class `Typed`. `convert` gets a bound and whether it is the upper one.
template <typename Typed, typename Convert>
void SetBounds(const orc::ColumnStatistics& statistics, Summary& summary, Convert&& convert) {
  const auto* typed = dynamic_cast<const Typed*>(&statistics);
  if (typed == nullptr || !typed->hasMinimum() || !typed->hasMaximum()) return;
  summary.min = convert(typed->getMinimum(), false);
  summary.max = convert(typed->getMaximum(), true);
}

// Java replaces bytes that are not UTF-8 in its bounds, and the C++ library compares only up to a NUL byte.
std::optional<Constant> StringBound(const std::string& bound, bool upper) {
  if (bound.find("\uFFFD") != std::string::npos) return std::nullopt;
  const size_t nul = bound.find('\0');
  return nul == std::string::npos ? bound : bound.substr(0, nul) + (upper ? "\1" : "");
}

// Bounds are whole milliseconds, and writers round those before 1970 either way. Before 1902 Java and the system
// disagree on zones' offsets.
std::optional<Constant> TimestampBound(int64_t millis, bool upper) {
  constexpr int64_t kYear1902 = -2'145'916'800'000;
  if (millis < kYear1902) return std::nullopt;
  return (Int128{millis} + (upper ? 1001 : -1001)) * 1'000'000;
}

std::optional<Constant> DecimalBound(const orc::Decimal& bound, const orc::Type& type) {
  if (bound.scale < 0 || bound.scale > static_cast<int>(type.getScale())) return std::nullopt;
  const Int128 unscaled = ToInt128({bound.value.getHighBits(), bound.value.getLowBits()});
  return Rescale(unscaled, bound.scale, kMaxDecimalPrecision, static_cast<int>(type.getScale()));
}

// A NaN can spoil the bounds, and always spoils the sum.
bool IsFreeOfNaN(const orc::ColumnStatistics& statistics) {
  const auto* typed = dynamic_cast<const orc::DoubleColumnStatistics*>(&statistics);
  return typed != nullptr && typed->hasSum() && !std::isnan(typed->getSum());
}

}  // namespace

Summarize OrcStatistics::For(uint64_t rows, std::function<const orc::ColumnStatistics*(uint32_t)> of_column) const {
  return [this, rows, of_column = std::move(of_column)](std::span<const size_t> path) -> Summary {
    const orc::Type* type = &row_;
    for (const size_t field : path) type = type->getSubtype(field);
    const orc::ColumnStatistics* row = of_column(0);
    const orc::ColumnStatistics* column = of_column(type->getColumnId());
    if (row == nullptr || column == nullptr) return {};
    // Statistics that a writer left out read as a count of 0.
    const bool counted = row->getNumberOfValues() == rows;
    Summary summary{.has_null = column->getNumberOfValues() != rows,
                    .has_value = !counted || column->getNumberOfValues() > 0 || !column->hasNull()};
    AddBounds(*type, *column, summary);
    return summary;
  };
}

void OrcStatistics::AddBounds(const orc::Type& type, const orc::ColumnStatistics& statistics, Summary& summary) const {
  const auto written_before = [&](orc::WriterVersion fix) {
    return reader_.getWriterId() == orc::ORC_JAVA_WRITER && reader_.getWriterVersion() < fix;
  };
  if (!reader_.hasCorrectStatistics()) return;
  switch (type.getKind()) {
    case orc::BYTE:
    case orc::SHORT:
    case orc::INT:
    case orc::LONG:
      return SetBounds<orc::IntegerColumnStatistics>(statistics, summary, [](Int128 bound, bool) { return bound; });
    case orc::DATE:
      return SetBounds<orc::DateColumnStatistics>(
          statistics, summary, [&](int32_t days, bool) -> Int128 { return hybrid_ ? FromHybridDays(days) : days; });
    case orc::FLOAT:
    case orc::DOUBLE:
      if (!IsFreeOfNaN(statistics)) return;
      return SetBounds<orc::DoubleColumnStatistics>(statistics, summary, [](double bound, bool) { return bound; });
    case orc::STRING:
    case orc::VARCHAR:
      return SetBounds<orc::StringColumnStatistics>(statistics, summary, StringBound);
    case orc::TIMESTAMP:
      if (written_before(orc::WriterVersion_ORC_135)) return;
      return SetBounds<orc::TimestampColumnStatistics>(statistics, summary, TimestampBound);
    case orc::DECIMAL:
      if (type.getPrecision() <= 18 && written_before(orc::WriterVersion_ORC_517)) return;
      return SetBounds<orc::DecimalColumnStatistics>(
          statistics, summary, [&](const orc::Decimal& bound, bool) { return DecimalBound(bound, type); });
    default:
      return;
  }
}

}  // namespace forager::formats
