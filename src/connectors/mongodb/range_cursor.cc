#include "connectors/mongodb/range_cursor.h"

#include <algorithm>

#include "base/text.h"

namespace forager::connectors::mongodb {

Value IdOf(std::string_view document) {
  constexpr std::string_view kKey("_id\0", 4);
  std::string_view rest = BodyOf(formats::bson::AsDocument(document));
  if (rest.empty() || rest.substr(1, kKey.size()) != kKey) return formats::bson::AsDocument(document)["_id"];
  const auto tag = static_cast<Tag>(rest.front());
  rest.remove_prefix(1 + kKey.size());
  return TakeValue(tag, rest);
}

std::string_view RangeCursor::Next() {
  try {
    return Attempt();
  } catch (const Transient&) {
    return Retry(collection_.Patience(), [&] { return Attempt(); });
  }
}

std::string_view RangeCursor::Attempt() {
  try {
    if (!cursor_) Open();
    std::string_view document = cursor_->Next();
    while (!document.empty() && !(range_ ? IsNewInRange(document) : IsNewOverall(document))) document = cursor_->Next();
    if (!document.empty() || !range_ || !range_->min || range_->max || at_max_key_) return document;
    at_max_key_ = true;
    cursor_.reset();
  } catch (const Transient& failure) {
    cursor_.reset();
    if (given_count_ <= kMostRemembered) throw;
    Fail("{}; this scan has no order, and after {} it cannot go on, so run it again", failure.what(),
         Counted(kMostRemembered, "document"));
  }
  return Attempt();
}

void RangeCursor::Open() {
  Item::Fields options = query_.options;
  Item filter = query_.filter;
  if (range_ && given_with_last_id_ > 0) range_->min = Item::Document("_id", last_id_);
  at_max_key_ = at_max_key_ || (range_ && range_->min && IdOf(range_->min->bytes).tag == Tag::kMaxKey);
  if (at_max_key_) {
    filter = Item::Document("$and", Item::Array({filter, Item::Document("_id", Item{Tag::kMaxKey})}));
  } else if (range_) {
    const Item by_id = Item::Document("_id", Item::Integer(1));
    options.insert(options.end(), {{"hint", by_id}, {"sort", by_id}});
    if (range_->min) options.emplace_back("min", *range_->min);
    if (range_->max) options.emplace_back("max", *range_->max);
  }
  to_pass_ = given_with_last_id_;
  std::ranges::sort(given_);
  repeated_.assign(given_.size(), false);
  cursor_ = collection_.Find(filter, Item::Document(options));
}

bool RangeCursor::IsNewInRange(std::string_view document) {
  const Value id = IdOf(document);
  if (id.tag != last_id_.tag || id.bytes != last_id_.bytes) {
    last_id_.tag = id.tag;
    last_id_.bytes = id.bytes;
    given_with_last_id_ = to_pass_ = 0;
  } else if (to_pass_ > 0) {
    --to_pass_;
    return false;
  }
  ++given_with_last_id_;
  return true;
}

bool RangeCursor::IsNewOverall(std::string_view document) {
  const Value identity = query_.has_ids ? IdOf(document) : formats::bson::AsDocument(document);
  const uint64_t hash = std::hash<std::string_view>()(identity.bytes) + static_cast<uint64_t>(identity.tag);
  if (!repeated_.empty()) {
    // A view may give equal documents. Those that came again stand first among their equals.
    const auto [first, end] = std::equal_range(given_.begin(), given_.begin() + std::ssize(repeated_), hash);
    const auto marks_end = repeated_.begin() + (end - given_.begin());
    const auto mark = std::partition_point(repeated_.begin() + (first - given_.begin()), marks_end, std::identity());
    if (mark != marks_end) {
      *mark = true;
      return false;
    }
  }
  if (++given_count_ <= kMostRemembered) given_.push_back(hash);
  return true;
}

}  // namespace forager::connectors::mongodb
