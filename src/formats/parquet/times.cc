#include "formats/parquet/times.h"

#include <arrow/util/key_value_metadata.h>
#include <parquet/schema.h>

namespace forager::formats {
namespace {

Settings KeysOf(const parquet::FileMetaData& footer) {
  Settings keys;
  const auto& pairs = footer.key_value_metadata();
  for (int64_t i = 0; pairs && i < pairs->size(); ++i) keys.Set(pairs->key(i), pairs->value(i));
  return keys;
}

}  // namespace

// Hive 3.1 writes the proleptic calendar and does not say so. Hive 4 names the calendar of its dates, and its INT96 is
// always hybrid. Spark was hybrid until 3.0, for INT96 until 3.1, and since then says when it is.
ParquetTimes::ParquetTimes(const parquet::FileMetaData& footer, const Settings& settings) {
  const Settings keys = KeysOf(footer);
  const bool by_java = footer.created_by().starts_with("parquet-mr");
  const auto spark = keys.Find("org.apache.spark.version");
  writer_zone_ = keys.Find(kWriterZoneKey);
  int96_is_instant_ = by_java || !settings.GetBool("hive.parquet.timestamp.skip.conversion", true);
  if (spark) {
    hybrid_dates_ = hybrid_int64_ = *spark < "3.0" || keys.Has("org.apache.spark.legacyDateTime");
    hybrid_int96_ = *spark < "3.1" || keys.Has("org.apache.spark.legacyINT96");
  } else {
    const bool assumed = by_java && !settings.GetBool("hive.parquet.date.proleptic.gregorian.default", true);
    hybrid_dates_ = !keys.GetBool(kProlepticKey, !assumed);
    hybrid_int64_ = false;
    hybrid_int96_ = by_java && keys.Has(kProlepticKey);
  }
}

StoredTime ParquetTimes::For(const parquet::ColumnDescriptor& leaf) const {
  if (leaf.physical_type() == parquet::Type::INT96) {
    if (!int96_is_instant_) return {.hybrid = hybrid_int96_};
    return {writer_zone_ ? FindZone(*writer_zone_) : MachineZone(), hybrid_int96_};
  }
  const bool is_instant = static_cast<const parquet::TimestampLogicalType&>(*leaf.logical_type()).is_adjusted_to_utc();
  return {is_instant ? MachineZone() : absl::UTCTimeZone(), hybrid_int64_};
}

}  // namespace forager::formats
