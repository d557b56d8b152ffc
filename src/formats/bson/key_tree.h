// The keys that a decoder looks for in documents, and quick recognition of those it has met.
#pragma once

#include <deque>
#include <map>
#include <memory>
#include <mutex>
#include <set>
#include <unordered_map>

#include "formats/bson/layout.h"

namespace forager::formats::bson {

struct Target;
class KeyNode;

// A key as some document spells it.
struct Spelling {
  Spelling() = default;
  Spelling(std::string_view key, KeyNode* node);

  // Whether the key, with its 0, starts `rest`. The bytes up to `readable_end` may be read.
  bool Starts(std::string_view rest, const char* readable_end) const {
    if (key.size() >= rest.size()) return false;
    if (key.size() >= 16 || readable_end - rest.data() < 16) {
      return std::memcmp(rest.data(), key.c_str(), key.size() + 1) == 0;
    }
    return (((Load<uint64_t>(rest.data()) ^ words[0]) & masks[0]) |
            ((Load<uint64_t>(rest.data() + 8) ^ words[1]) & masks[1])) == 0;
  }

  std::array<uint64_t, 2> words{};
  std::array<uint64_t, 2> masks{};
  KeyNode* node = nullptr;   // null if nothing is wanted of it
  Spelling* next = nullptr;  // what followed it last time
  std::string key;
};

// One step of the paths of a table's columns.
class KeyNode {
 public:
  // Makes the nodes of `path`, and returns the last. Those that are not `wanted` only keep others from matching theirs.
  KeyNode& Add(const Path& path, bool wanted);

  Spelling& Find(std::string_view key);

  bool HasWantedChildren() const { return has_wanted_children_; }
  const std::map<std::string, KeyNode, std::less<>>& Children() const { return children_; }
  // Some of the keys met in the documents at this node.
  std::vector<std::string> KeysMet() const;

  std::vector<Target*> targets;  // the vectors that its value goes to
  Spelling* first = nullptr;     // of the last document at this node
  uint64_t visit = 0;            // the number of the document in which it was last met, or 0
  std::string_view met_as;       // its spelling there
  std::string key;
  bool wanted = false;
  bool any_case = false;

 private:
  std::map<std::string, KeyNode, std::less<>> children_;
  bool has_wanted_children_ = false;
  std::deque<Spelling> spellings_;
  std::unordered_map<std::string_view, Spelling*> by_key_;
  Spelling overflow_;  // stands for each key after there are too many to keep
};

// Which wanted fields the documents of one scan had. Thread-safe.
class Sightings {
 public:
  // `path` leads to the field, and `siblings` are the keys met beside it.
  void Add(const std::string& path, bool mapped, bool met, const std::vector<std::string>& siblings);

  // On each field that no document had, if a rule names it or a key is much like it.
  std::vector<std::string> Remarks() const;

 private:
  struct Field {
    bool mapped = false;
    bool met = false;
    std::set<std::string> siblings;
  };

  mutable std::mutex mutex_;
  std::map<std::string, Field> fields_;
};

// The remarks of both.
std::vector<std::string> RemarksOn(const Layout& layout, const Sightings& sightings);

}  // namespace forager::formats::bson
