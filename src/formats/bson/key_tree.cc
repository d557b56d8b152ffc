#include "formats/bson/key_tree.h"

#include "base/text.h"

namespace forager::formats::bson {
namespace {

// Documents may use data as keys, so only this many are kept besides the wanted ones.
constexpr size_t kMostOtherKeys = 2000;
constexpr size_t kLongestKeptKey = 256;

}  // namespace

Spelling::Spelling(std::string_view key, KeyNode* node) : node(node), key(key) {
  if (key.size() >= sizeof(words)) return;
  std::memcpy(words.data(), key.data(), key.size());
  std::memset(masks.data(), 0xFF, key.size() + 1);
}

KeyNode& KeyNode::Add(const Path& path, bool is_wanted) {
  KeyNode* node = this;
  for (const Step& step : path) {
    node->has_wanted_children_ |= is_wanted;
    node = &node->children_[step.key];
    node->key = step.key;
    node->wanted |= is_wanted;
    node->any_case |= !step.exact;
  }
  return *node;
}

Spelling& KeyNode::Find(std::string_view spelt) {
  if (const auto known = by_key_.find(spelt); known != by_key_.end()) return *known->second;
  auto child = children_.find(spelt);
  if (child == children_.end()) {
    child = children_.find(ToLower(spelt));
    if (child != children_.end() && !child->second.any_case) child = children_.end();
  }
  Spelling spelling(spelt, child != children_.end() && child->second.wanted ? &child->second : nullptr);
  const bool is_own = spelling.node != nullptr && spelling.node->key == spelt;
  if (!is_own && (spellings_.size() >= children_.size() + kMostOtherKeys || spelt.size() > kLongestKeptKey)) {
    return overflow_ = std::move(spelling);
  }
  Spelling& kept = spellings_.emplace_back(std::move(spelling));
  by_key_[kept.key] = &kept;
  return kept;
}

std::vector<std::string> KeyNode::KeysMet() const {
  std::vector<std::string> keys;
  keys.reserve(spellings_.size());
  for (const Spelling& spelling : spellings_) keys.push_back(spelling.key);
  return keys;
}

void Sightings::Add(const std::string& path, bool mapped, bool met, const std::vector<std::string>& siblings) {
  const std::lock_guard lock(mutex_);
  Field& field = fields_[path];
  field.mapped = mapped;
  field.met |= met;
  if (!field.met && field.siblings.size() < kMostOtherKeys) field.siblings.insert(siblings.begin(), siblings.end());
}

std::vector<std::string> Sightings::Remarks() const {
  constexpr size_t kMostRemarks = 20;
  const std::lock_guard lock(mutex_);
  std::vector<std::string> remarks;
  for (const auto& [path, field] : fields_) {
    if (field.met || field.siblings.empty() || remarks.size() == kMostRemarks) continue;
    const std::string parent = path.substr(0, path.rfind('.') + 1);
    std::vector<std::string> others;
    for (const std::string& key : field.siblings) {
      if (!fields_.contains(parent + key) && !fields_.contains(parent + ToLower(key))) others.push_back(key);
      if (key != ToLower(key) && EqualsIgnoreCase(parent + key, path)) others.push_back(key);
    }
    const std::string nearest = DidYouMean(path.substr(parent.size()), others);
    if (!field.mapped && nearest.empty()) continue;
    remarks.push_back(fmt::format("no document that was read has the field {}, so it is NULL{}", path, nearest));
  }
  return remarks;
}

std::vector<std::string> RemarksOn(const Layout& layout, const Sightings& sightings) {
  std::vector<std::string> remarks = layout.remarks;
  std::ranges::move(sightings.Remarks(), std::back_inserter(remarks));
  return remarks;
}

}  // namespace forager::formats::bson
