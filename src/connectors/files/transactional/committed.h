// Which writes to a transactional table a statement may see. Only the Metastore knows, and it says so in the text of
// two properties, as Hive prints its ValidReaderWriteIdList and ValidReadTxnList:
//
//   forager.valid.write.ids   db.table:highWatermark:minOpen:open,...:aborted,...
//   forager.valid.txns                 highWatermark:minOpen:open,...:aborted,...
//
// A table numbers its own writes. Transactions are numbered across all tables, and matter only for the _v suffix of the
// folders that newer compactors write.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "types/table.h"

namespace forager::connectors::files::transactional {

constexpr std::string_view kWriteIdsProperty = "forager.valid.write.ids";
constexpr std::string_view kTransactionsProperty = "forager.valid.txns";

// The ids that were committed at one moment. Ranges include both ends.
class IdSet {
 public:
  // Of the text from the high watermark on.
  static std::optional<IdSet> Parse(std::string_view text);

  bool Has(int64_t id) const { return HasAny(id, id); }
  bool HasAny(int64_t first, int64_t last) const;
  bool HasAll(int64_t first, int64_t last) const;

  // Whether each id up to `last` was either committed or aborted.
  bool IsSettled(int64_t last) const { return last <= high_watermark_ && last < first_open_; }

 private:
  int64_t CountMissing(int64_t first, int64_t last) const;

  int64_t high_watermark_ = 0;
  int64_t first_open_ = INT64_MAX;
  std::vector<int64_t> missing_;  // open or aborted; rising
};

struct Committed {
  // Throws an Error if the table's properties do not say.
  static Committed Of(const Table& table);

  IdSet writes;
  std::optional<IdSet> transactions;
};

std::optional<int64_t> ParseId(std::string_view text);

}  // namespace forager::connectors::files::transactional
