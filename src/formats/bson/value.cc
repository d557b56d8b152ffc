#include "formats/bson/value.h"

namespace forager::formats::bson {

void FailMalformed(std::string_view what) { throw Malformed(std::string(what)); }

std::string_view NameOf(Tag tag) {
  constexpr std::string_view kNames[] = {"double",    "string",    "object",     "array",  "binData",
                                         "undefined", "objectId",  "bool",       "date",   "null",
                                         "regex",     "dbPointer", "javascript", "symbol", "javascriptWithScope",
                                         "int",       "timestamp", "long",       "decimal"};
  if (tag > Tag::kDecimal) return tag == Tag::kMinKey ? "minKey" : "maxKey";
  return kNames[static_cast<size_t>(tag) - 1];
}

size_t RareValueSize(Tag tag, std::string_view rest) {
  const size_t more = rest.size() + 1;
  const auto counted = [&](int32_t least, size_t besides) {
    if (rest.size() < 4) return more;
    const auto size = Load<int32_t>(rest.data());
    return size < least ? kNoSize : size + besides;
  };
  switch (tag) {
    case Tag::kUndefined:
    case Tag::kNull:
    case Tag::kMinKey:
    case Tag::kMaxKey:
      return 0;
    case Tag::kBoolean:
      return 1;
    case Tag::kTimestamp:
      return 8;
    case Tag::kObjectId:
      return 12;
    case Tag::kDecimal:
      return 16;
    case Tag::kString:
    case Tag::kDocument:
    case Tag::kArray:
      return more;
    case Tag::kCode:
    case Tag::kSymbol:
      return counted(1, 4);
    case Tag::kPointer:
      return counted(1, 4 + 12);
    case Tag::kBinary:
      return counted(0, 4 + 1);
    case Tag::kScopedCode:
      return counted(4 + 5 + kSmallestDocument, 0);
    case Tag::kRegex: {
      const size_t pattern = rest.find('\0');
      const size_t options = pattern == std::string_view::npos ? pattern : rest.find('\0', pattern + 1);
      return options == std::string_view::npos ? more : options + 1;
    }
    default:
      return kNoSize;
  }
}

bool Value::Boolean() const {
  if (static_cast<uint8_t>(bytes[0]) > 1) FailMalformed("a boolean is neither 0 nor 1");
  return bytes[0] == 1;
}

std::string_view Value::Binary() const {
  constexpr uint8_t kWithInnerSize = 2;
  const std::string_view content = bytes.substr(4 + 1);
  if (Subtype() != kWithInnerSize) return content;
  if (content.size() < 4 || Load<uint32_t>(content.data()) != content.size() - 4) {
    FailMalformed("the two lengths of a binary value disagree");
  }
  return content.substr(4);
}

Value Value::operator[](std::string_view key) const {
  Value found;
  if (!HasFields()) return found;
  ForEachField(*this, [&](std::string_view name, Value value) {
    if (name == key) found = value;
  });
  return found;
}

std::string_view TakeName(std::string_view& rest) {
  const size_t size = rest.find('\0');
  if (size == std::string_view::npos) FailMalformed("a field's name has no end");
  const std::string_view name = rest.substr(0, size);
  rest.remove_prefix(size + 1);
  return name;
}

void CheckDepth(int depth) {
  if (depth > kDeepestNesting) {
    throw Malformed(
        fmt::format("it nests more than {} levels deep; leave that field out of the table", kDeepestNesting));
  }
}

}  // namespace forager::formats::bson
