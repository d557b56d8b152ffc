// How the writer of a Parquet file stored dates and times, as far as its footer tells.
#pragma once

#include <parquet/metadata.h>

#include <optional>
#include <string>

#include "base/settings.h"
#include "formats/columnar/stored_time.h"

namespace forager::formats {

// INT96 is the nanoseconds of the day in 64 bits and then the Julian day number in 32, both little-endian.
constexpr int32_t kJulianDayOf1970 = 2'440'588;

// Keys of the footer's metadata.
constexpr const char* kWriterZoneKey = "writer.time.zone";
constexpr const char* kProlepticKey = "writer.date.proleptic";

class ParquetTimes {
 public:
  ParquetTimes(const parquet::FileMetaData& footer, const Settings& settings);

  bool HybridDates() const { return hybrid_dates_; }

  // Of a TIMESTAMP leaf.
  StoredTime For(const parquet::ColumnDescriptor& leaf) const;

 private:
  std::optional<std::string> writer_zone_;
  bool int96_is_instant_;
  bool hybrid_dates_;
  bool hybrid_int64_;
  bool hybrid_int96_;
};

}  // namespace forager::formats
