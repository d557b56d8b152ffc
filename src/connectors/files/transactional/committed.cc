#include "connectors/files/transactional/committed.h"

#include <algorithm>
#include <charconv>

#include "base/error.h"
#include "base/text.h"

namespace forager::connectors::files::transactional {
namespace {

bool AddIds(std::string_view list, std::vector<int64_t>& ids) {
  if (list.empty()) return true;
  for (const std::string_view item : SplitAt(list, ',')) {
    const std::optional<int64_t> id = ParseId(item);
    if (!id) return false;
    ids.push_back(*id);
  }
  return true;
}

}  // namespace

std::optional<int64_t> ParseId(std::string_view text) {
  int64_t id = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), id);
  return error == std::errc() && end == text.end() ? std::optional(id) : std::nullopt;
}

std::optional<IdSet> IdSet::Parse(std::string_view text) {
  std::vector<std::string_view> parts = SplitAt(Trim(text), ':');
  if (parts.size() < 2 || parts.size() > 4) return std::nullopt;
  parts.resize(4);
  const std::optional<int64_t> high_watermark = ParseId(parts[0]);
  const std::optional<int64_t> first_open = ParseId(parts[1]);
  IdSet set;
  if (!high_watermark || !first_open || !AddIds(parts[2], set.missing_)) return std::nullopt;
  set.high_watermark_ = *high_watermark;
  set.first_open_ = set.missing_.empty() ? *first_open : std::min(*first_open, std::ranges::min(set.missing_));
  if (!AddIds(parts[3], set.missing_)) return std::nullopt;
  std::ranges::sort(set.missing_);
  set.missing_.erase(std::ranges::unique(set.missing_).begin(), set.missing_.end());
  return set;
}

int64_t IdSet::CountMissing(int64_t first, int64_t last) const {
  return std::ranges::upper_bound(missing_, last) - std::ranges::lower_bound(missing_, first);
}

bool IdSet::HasAny(int64_t first, int64_t last) const {
  last = std::min(last, high_watermark_);
  return first <= last && CountMissing(first, last) <= static_cast<__int128>(last) - first;
}

bool IdSet::HasAll(int64_t first, int64_t last) const {
  return last <= high_watermark_ && CountMissing(first, last) == 0;
}

Committed Committed::Of(const Table& table) {
  const std::optional<std::string> writes = table.properties.Find(kWriteIdsProperty);
  if (!writes) {
    Fail(
        "table {} is transactional (ACID), and only a Metastore of Hive 3 or later can say which of its writes were "
        "committed; set hive.metastore.uris to that Metastore, or have Hive copy the rows to a plain table",
        table.DisplayName());
  }
  const auto parse = [&](std::string_view property, std::string_view text, std::string_view form) {
    std::optional<IdSet> set = IdSet::Parse(text);
    if (set) return std::move(*set);
    Fail("the property {} of table {} is {}; its form is {}highWatermark:minOpen:open,...:aborted,...", property,
         table.DisplayName(), Quote(table.properties.Get(property)), form);
  };
  Committed committed{parse(kWriteIdsProperty, std::string_view(*writes).substr(writes->find(':') + 1), "db.table:")};
  if (const auto text = table.properties.Find(kTransactionsProperty))
    committed.transactions = parse(kTransactionsProperty, *text, "");
  return committed;
}

}  // namespace forager::connectors::files::transactional
