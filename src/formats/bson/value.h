// BSON as it lies in memory. Integers are little-endian, and a size counts what its bracket spans.
//
//   document, array   [ size:i32 | field ... | 0 ]          the keys of an array are "0", "1"...
//   field             | tag:u8 | key | 0 | value |
//   string            | size:i32 [ UTF-8 | 0 ] |
//   binary            | size:i32 | subtype:u8 [ bytes ] |
//
// Nothing is trusted: whatever does not fit these layouts is a Malformed.
#pragma once

#include <array>
#include <cstdint>
#include <cstring>
#include <optional>
#include <string_view>

#include "base/bytes.h"
#include "base/error.h"

namespace forager::formats::bson {

enum class Tag : uint8_t {
  kDouble = 1,
  kString,
  kDocument,
  kArray,
  kBinary,
  kUndefined,
  kObjectId,
  kBoolean,
  kDate,
  kNull,
  kRegex,
  kPointer,
  kCode,
  kSymbol,
  kScopedCode,
  kInt32,
  kTimestamp,
  kInt64,
  kDecimal,
  kMaxKey = 0x7F,
  kMinKey = 0xFF,
};

constexpr size_t kSmallestDocument = 5;
constexpr size_t kLargestDocument = 16 << 20;
// The oplog's documents have some room for their own fields.
constexpr size_t kLargestStoredDocument = kLargestDocument + (16 << 10);
constexpr int kDeepestNesting = 200;
constexpr uint8_t kUuidSubtype = 4;

struct Malformed : Error {
  using Error::Error;
};

[[noreturn]] void FailMalformed(std::string_view what);

// MongoDB's name for the type: "objectId".
std::string_view NameOf(Tag tag);

constexpr size_t kNoSize = SIZE_MAX;

size_t RareValueSize(Tag tag, std::string_view rest);

// The size that the value at the front of `rest` claims, which may be more than `rest` has. kNoSize if none can be
// right.
inline size_t ValueSize(Tag tag, std::string_view rest) {
  if (tag == Tag::kDouble || tag == Tag::kInt64 || tag == Tag::kDate) return 8;
  if (tag == Tag::kInt32) return 4;
  if (tag >= Tag::kString && tag <= Tag::kArray && rest.size() >= 4) {
    const int64_t size = Load<int32_t>(rest.data()) + int64_t{tag == Tag::kString ? 4 : 0};
    return size < int64_t{kSmallestDocument} ? kNoSize : size;
  }
  return RareValueSize(tag, rest);
}

// Each accessor is for values of its tags only.
struct Value {
  Tag tag = Tag::kNull;
  std::string_view bytes;  // all ValueSize() of them

  bool IsNull() const { return tag == Tag::kNull || tag == Tag::kUndefined; }
  bool HasFields() const { return tag == Tag::kDocument || tag == Tag::kArray; }
  bool IsInteger() const { return tag == Tag::kInt32 || tag == Tag::kInt64; }

  // Of an integer, or the milliseconds of a date.
  int64_t Integer() const { return tag == Tag::kInt32 ? Load<int32_t>(bytes.data()) : Load<int64_t>(bytes.data()); }
  double Double() const { return Load<double>(bytes.data()); }
  bool Boolean() const;

  // Of a string, a symbol or code. It is not checked for being UTF-8.
  std::string_view Text() const {
    if (bytes.back() != '\0') FailMalformed("a string does not end where its length says");
    return {bytes.data() + 4, bytes.size() - 5};
  }

  uint8_t Subtype() const { return bytes[4]; }
  std::string_view Binary() const;

  // Of a document. A null value if there is no such field.
  Value operator[](std::string_view key) const;
};

inline Value AsDocument(std::string_view bytes) { return {Tag::kDocument, bytes}; }

// Takes the value at the front of `rest`.
inline Value TakeValue(Tag tag, std::string_view& rest) {
  const size_t size = ValueSize(tag, rest);
  if (size > rest.size()) FailMalformed("a field has an unknown type, or a length that does not fit its document");
  const Value value{tag, {rest.data(), size}};
  rest.remove_prefix(size);
  return value;
}

// Takes a text that ends with 0, such as a key.
std::string_view TakeName(std::string_view& rest);

// The bytes of the fields of a document or array.
inline std::string_view BodyOf(Value document) {
  if (document.bytes.back() != '\0') FailMalformed("a document does not end where its length says");
  return {document.bytes.data() + 4, document.bytes.size() - kSmallestDocument};
}

// Calls visit(key, value) for each field of a document or array.
template <typename Visit>
void ForEachField(Value document, Visit&& visit) {
  for (std::string_view rest = BodyOf(document); !rest.empty();) {
    const auto tag = static_cast<Tag>(rest.front());
    rest.remove_prefix(1);
    const std::string_view key = TakeName(rest);
    visit(key, TakeValue(tag, rest));
  }
}

// Throws an Error past kDeepestNesting.
void CheckDepth(int depth);

}  // namespace forager::formats::bson
