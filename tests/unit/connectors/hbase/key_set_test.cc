#include "connectors/hbase/key_set.h"

#include <gtest/gtest.h>
#include <rapidcheck.h>

#include "connectors/hbase/pieces.h"

namespace forager::connectors {
namespace {

using hbase::KeyRange;

std::string AnyKey() {
  return *rc::gen::resize(3, rc::gen::container<std::string>(rc::gen::element('\0', 'a', '\xff')));
}

std::vector<KeyRange> AnyRanges() {
  std::vector<KeyRange> ranges(*rc::gen::inRange(0, 5));
  for (KeyRange& range : ranges) range = {AnyKey(), AnyKey()};
  return ranges;
}

bool Holds(const std::vector<KeyRange>& ranges, const std::string& key) {
  return std::ranges::any_of(ranges, [&](const KeyRange& range) { return range.Contains(key); });
}

TEST(KeySet, AgreesWithTestingEachKey) {
  EXPECT_TRUE(rc::check([] {
    const std::vector<KeyRange> a = AnyRanges();
    const std::vector<KeyRange> b = AnyRanges();
    const KeySet both = Intersect(Unite(a), Unite(b));
    RC_ASSERT(Unite(both) == both);
    const std::string prefix = AnyKey();
    for (int i = 0; i < 20; ++i) {
      const std::string key = AnyKey();
      RC_ASSERT(Holds(both, key) == (Holds(a, key) && Holds(b, key)));
      RC_ASSERT(KeysStartingWith(prefix).Contains(key) == key.starts_with(prefix));
    }
  }));
}

TEST(EvenCuts, DividesNumberedKeysEvenly) {
  const std::vector<std::string> cuts = EvenCuts({"row0000", KeyRange::OneRow("row8000").end}, 4);
  EXPECT_EQ(cuts, (std::vector<std::string>{"row20000000", "row40000000", "row60000000"}));
  EXPECT_EQ(EvenCuts({"00", KeyRange::OneRow("f0").end}, 3), (std::vector<std::string>{"50000000", "a0000000"}));
}

TEST(EvenCuts, RiseWithinTheRange) {
  EXPECT_TRUE(rc::check([](const std::string& first, const std::string& last) {
    const KeyRange occupied{first, KeyRange::OneRow(last).end};
    std::string previous = first;
    for (const std::string& cut : EvenCuts(occupied, 8)) {
      RC_ASSERT(occupied.Contains(cut) && cut > previous);
      previous = cut;
    }
  }));
}

}  // namespace
}  // namespace forager::connectors
