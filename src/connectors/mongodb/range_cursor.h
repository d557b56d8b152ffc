// Reads part of a collection, across failures.
#pragma once

#include <deque>
#include <optional>

#include "connectors/mongodb/collection.h"

namespace forager::connectors::mongodb {

// The most documents after which a cursor with no range can go on. Each takes 8 bytes.
constexpr uint64_t kMostRemembered = 40'000'000;

struct Query {
  Item filter = Item::Document();
  Item::Fields options;  // of `find`: a projection, a sort, a limit
  bool has_ids = false;  // each document has an _id of its own
};

// Of the index of _id, whose order spans all types, unlike $gte and $lt. Each end is {_id: value}, or open.
struct IdRange {
  std::optional<Item> min;  // within
  std::optional<Item> max;  // beyond
};

// Gives each document once, even if the server's cursor is lost. In a range it then goes on from the last _id. With no
// range, the server chooses the order, so it asks again and passes over what it has given.
class RangeCursor {
 public:
  // The collection and the query outlive the cursor.
  RangeCursor(Collection& collection, const Query& query, std::optional<IdRange> range)
      : collection_(collection), query_(query), range_(std::move(range)) {}

  // As Cursor's.
  std::string_view Next();

 private:
  std::string_view Attempt();
  void Open();
  bool IsNewInRange(std::string_view document);
  bool IsNewOverall(std::string_view document);

  Collection& collection_;
  const Query& query_;
  std::optional<IdRange> range_;
  std::unique_ptr<Cursor> cursor_;

  Item last_id_;
  size_t given_with_last_id_ = 0;  // shards may hold the same _id
  size_t to_pass_ = 0;
  bool at_max_key_ = false;  // A range with a `min` alone ends before the _id MaxKey, so that takes a query of its own

  uint64_t given_count_ = 0;
  std::deque<uint64_t> given_;  // hashes. Those of earlier cursors come first, sorted
  std::vector<bool> repeated_;  // for each of those: whether this cursor has given it again
};

// A document's _id, or null.
Value IdOf(std::string_view document);

}  // namespace forager::connectors::mongodb
