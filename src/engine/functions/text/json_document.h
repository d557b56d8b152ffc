// JSON as Hive's functions read and write it, which simdjson does not: strings may hold control characters and escape
// any character, integers have any length, and what follows the first value is ignored.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace forager::engine {

class JsonDocument {
 public:
  enum class Kind : uint8_t { kNull, kBoolean, kInteger, kReal, kString, kArray, kObject };

  // A value's place in document order. An object's children are its keys and values in turn.
  using Value = uint32_t;
  static constexpr Value kRoot = 0;

  // Whether `text` starts with an array or object that is valid. Costs little for the text that it read last. Throws an
  // Error for one that nests too deeply.
  bool Read(std::string_view text);

  Kind KindOf(Value value) const { return nodes_[value].kind; }

  // The value after this one and all within it. So the children run from `value + 1` to there.
  Value After(Value value) const { return nodes_[value].after; }

  // The last of that name. Nothing if it is null, or `object` is no object.
  std::optional<Value> Member(Value object, std::string_view key) const;

  // A string without quotes, and anything else as JSON.
  void AppendText(std::string& out, Value value) const;
  void AppendJson(std::string& out, Value value) const;

 private:
  struct Node {
    uint32_t begin;  // of a primitive's text
    uint32_t size;
    Value after;
    Kind kind;
    bool escaped;  // so the text lies in unescaped_
  };

  class Parser;

  std::string_view TextOf(Value value) const;
  void AppendObject(std::string& out, Value object) const;

  std::string text_;
  std::string unescaped_;
  std::vector<Node> nodes_;  // none if the text is not valid
};

}  // namespace forager::engine
