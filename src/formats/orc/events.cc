#include "formats/orc/events.h"

#include <algorithm>

#include "formats/damage.h"
#include "formats/orc/reader.h"
#include "formats/orc/source.h"
#include "types/vectors.h"

namespace forager::formats {

void ReadEventIds(io::FileSystem& files, const io::FileStatus& file, const std::function<void(const EventIds&)>& take) {
  const Settings any_names = {{"orc.force.positional.evolution", "true"}};
  const ReadRequest no_columns;
  EventIds ids;
  const auto reader = ReadOrc(files, file, {}, any_names, no_columns, {0, file.size, /*events=*/true, &ids});
  DataChunk columns;
  std::vector<uint64_t> positions(kBatchRows);
  for (Batch batch{columns, positions}; reader->Next(batch); columns.SetCardinality(0)) take(ids);
}

Operation HighestOperation(io::FileSystem& files, const io::FileStatus& file) {
  const OrcSource source(files, file);
  if (source.Reader().getNumberOfRows() == 0) return Operation::kInsert;
  return Reading(file.path, "footer that ends", file.size, [&] {
    const auto statistics = source.Reader().getColumnStatistics(1);
    const auto* operations = dynamic_cast<const orc::IntegerColumnStatistics*>(statistics.get());
    if (operations == nullptr || !operations->hasMaximum()) return Operation::kDelete;
    return static_cast<Operation>(std::clamp<int64_t>(operations->getMaximum(), 0, 2));
  });
}

bool HasAcidVersion(io::FileSystem& files, const io::FileStatus& file) {
  return OrcSource(files, file).Reader().hasMetadataValue("hive.acid.version");
}

int64_t CountOrcRows(io::FileSystem& files, const io::FileStatus& file) {
  return static_cast<int64_t>(OrcSource(files, file).Reader().getNumberOfRows());
}

}  // namespace forager::formats
