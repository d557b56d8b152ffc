#include "connectors/hbase/key_set.h"

#include <algorithm>

#include "base/text.h"

namespace forager::connectors {

using hbase::KeyRange;

KeyRange KeysStartingWith(std::string_view prefix) {
  std::string end(prefix.substr(0, prefix.find_last_not_of('\xff') + 1));
  if (!end.empty()) ++end.back();
  return {std::string(prefix), end};
}

KeySet Unite(std::vector<KeyRange> ranges) {
  std::erase_if(ranges, [](const KeyRange& range) { return range.IsEmpty(); });
  std::ranges::sort(ranges, {}, &KeyRange::start);
  KeySet united;
  for (KeyRange& range : ranges) {
    if (united.empty() || (!united.back().end.empty() && united.back().end < range.start)) {
      united.push_back(std::move(range));
    } else if (united.back().EndsBefore(range)) {
      united.back().end = std::move(range.end);
    }
  }
  return united;
}

KeySet Intersect(const KeySet& a, const KeySet& b) {
  KeySet both;
  if (b.empty()) return both;
  const auto lies_before_b = [&](const KeyRange& range) { return !range.end.empty() && range.end <= b.front().start; };
  for (auto x = std::ranges::partition_point(a, lies_before_b), y = b.begin(); x != a.end() && y != b.end();) {
    if (KeyRange common = x->Within(*y); !common.IsEmpty()) both.push_back(std::move(common));
    ++(x->EndsBefore(*y) ? x : y);
  }
  return both;
}

std::string Show(std::span<const KeyRange> ranges) {
  constexpr size_t kMost = 20;
  std::vector<std::string> parts;
  for (const KeyRange& range : ranges.first(std::min(ranges.size(), kMost))) {
    const std::string start = range.start.empty() ? "start" : Quote(range.start);
    const std::string end = range.end.empty() ? "end" : Quote(range.end);
    parts.push_back(range.IsOneRow() ? Quote(range.start) : fmt::format("[{}, {})", start, end));
  }
  if (ranges.size() > kMost) parts.push_back(fmt::format("and {} more", WithCommas(ranges.size() - kMost)));
  return parts.empty() ? "none" : Join(parts, ", ");
}

}  // namespace forager::connectors
