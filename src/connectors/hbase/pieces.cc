#include "connectors/hbase/pieces.h"

#include <algorithm>
#include <set>

#include "base/bytes.h"
#include "hbase/client/survey.h"

namespace forager::connectors {
namespace {

using hbase::KeyRange;
using hbase::Region;

// A table with this many regions in the scan keeps all cores busy as it is.
constexpr size_t kEnoughPieces = 32;
constexpr uint64_t kSmallestCut = 32 << 20;
constexpr uint64_t kUnknownSize = 256 << 20;
constexpr uint64_t kRowGuess = 1 << 10;

// The bytes that keys like `sample` are likely to be made of, in order.
std::string AlphabetOf(std::string_view sample) {
  std::set<uint8_t> bytes(sample.begin(), sample.end());
  const auto fill = [&](int first, int last) {
    for (int byte = first; byte <= last; ++byte) bytes.insert(byte);
  };
  if (*bytes.begin() < ' ' || *bytes.rbegin() > '~') fill(0, UINT8_MAX);
  for (const auto& [first, last] : {std::pair('0', '9'), std::pair('A', 'Z'), std::pair('a', 'z')}) {
    const auto end = bytes.upper_bound(last);
    if (bytes.lower_bound(first) != end) fill(first, first == '0' ? last : *std::prev(end));
  }
  return {bytes.begin(), bytes.end()};
}

std::vector<Region> RegionsFor(hbase::Cluster& cluster, const hbase::TableName& table, const KeySet& keys) {
  if (keys.empty() || !keys.back().end.empty()) {
    Region first = cluster.RegionOf(table, keys.empty() ? "" : keys.front().start);
    if (keys.empty() || !first.keys.EndsBefore(keys.back())) return {std::move(first)};
  }
  return cluster.Regions(table);
}

void AddParts(hbase::Cluster& cluster, const Region& region, const Piece& whole, size_t parts,
              std::vector<Piece>& pieces) {
  std::optional<KeyRange> occupied;
  if (parts > 1) occupied = hbase::OccupiedRange(cluster, region, Hull(whole.keys));
  std::vector<std::string> ends = occupied ? EvenCuts(*occupied, parts) : std::vector<std::string>();
  ends.emplace_back();
  std::string start;
  for (const std::string& end : ends) {
    KeySet keys = Intersect(whole.keys, {{std::exchange(start, end), end}});
    if (!keys.empty()) pieces.push_back({std::move(keys), whole.bytes / ends.size()});
  }
}

}  // namespace

std::vector<std::string> EvenCuts(const KeyRange& occupied, size_t parts) {
  constexpr size_t kDigits = 8;
  const std::string_view first = occupied.start;
  const std::string_view last(occupied.end.data(), occupied.end.size() - (occupied.end.ends_with('\0') ? 1 : 0));
  if (first >= last) return {};
  const size_t shared = std::ranges::mismatch(first, last).in1 - first.begin();
  const std::string alphabet = AlphabetOf(std::string(first.substr(shared)) + std::string(last.substr(shared)));
  const auto number = [&](std::string_view key) {
    Int128 value = 0;
    for (size_t i = shared; i < shared + kDigits; ++i) {
      value = value * alphabet.size() + (i < key.size() ? alphabet.find(key[i]) : 0);
    }
    return value;
  };

  std::vector<std::string> cuts;
  for (size_t part = 1; part < parts; ++part) {
    Int128 value = number(first) + (number(last) - number(first)) * part / parts;
    std::string cut = std::string(first.substr(0, shared)) + std::string(kDigits, '\0');
    for (size_t i = cut.size(); i-- > shared; value /= alphabet.size()) cut[i] = alphabet[value % alphabet.size()];
    if (cut > (cuts.empty() ? first : cuts.back()) && cut <= last) cuts.push_back(std::move(cut));
  }
  return cuts;
}

std::vector<Piece> CutIntoPieces(hbase::Cluster& cluster, const hbase::TableName& table, const KeySet& keys,
                                 bool brief) {
  std::vector<Region> regions;
  std::vector<Piece> wholes;
  const bool single_rows = std::ranges::all_of(keys, &KeyRange::IsOneRow);
  for (Region& region : RegionsFor(cluster, table, keys)) {
    KeySet within = Intersect(keys, {region.keys});
    if (within.empty()) continue;
    const uint64_t bytes = single_rows ? within.size() * kRowGuess : kUnknownSize;
    wholes.push_back({std::move(within), bytes});
    regions.push_back(std::move(region));
  }
  if (brief || single_rows || wholes.size() >= kEnoughPieces) return wholes;

  const std::map<std::string, uint64_t> sizes = hbase::RegionSizes(cluster, table, regions);
  uint64_t total = 0;
  for (size_t i = 0; i < wholes.size(); ++i) {
    if (const auto size = sizes.find(regions[i].name); size != sizes.end()) wholes[i].bytes = size->second + kRowGuess;
    total += wholes[i].bytes;
  }
  const uint64_t target = std::max(kSmallestCut, total / kEnoughPieces);
  std::vector<Piece> pieces;
  for (size_t i = 0; i < wholes.size(); ++i) AddParts(cluster, regions[i], wholes[i], wholes[i].bytes / target, pieces);
  return pieces;
}

}  // namespace forager::connectors
