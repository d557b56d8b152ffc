// BSON that forager makes. A string given here is always a string: only FromJson() interprets text.
#pragma once

#include <string>
#include <utility>
#include <vector>

#include "formats/bson/value.h"

namespace forager::formats::bson {

template <typename T>
void Append(std::string& out, T value) {
  out.append(reinterpret_cast<const char*>(&value), sizeof(T));
}

// Starts a field. Its value follows.
inline void AppendKey(std::string& out, Tag tag, std::string_view key) {
  out.push_back(static_cast<char>(tag));
  out.append(key).push_back('\0');
}

inline void AppendString(std::string& out, std::string_view text) {
  Append<int32_t>(out, text.size() + 1);
  out.append(text).push_back('\0');
}

inline void AppendBinary(std::string& out, uint8_t subtype, std::string_view bytes) {
  Append<int32_t>(out, bytes.size());
  Append(out, subtype);
  out.append(bytes);
}

// Returns the offset to give to EndDocument().
inline size_t BeginDocument(std::string& out) {
  Append<int32_t>(out, 0);
  return out.size() - 4;
}

inline void EndDocument(std::string& out, size_t start) {
  out.push_back('\0');
  const auto size = static_cast<int32_t>(out.size() - start);
  std::memcpy(&out[start], &size, 4);
}

// A value that owns its bytes.
struct Item {
  using Fields = std::vector<std::pair<std::string, Item>>;

  template <typename T>
  static Item Of(Tag tag, T value) {
    Item item{tag};
    Append(item.bytes, value);
    return item;
  }

  static Item Copy(Value value) { return {value.tag, std::string(value.bytes)}; }
  static Item Boolean(bool value) { return Of(Tag::kBoolean, value); }
  static Item Integer(int64_t value) { return Of(Tag::kInt64, value); }
  static Item Double(double value) { return Of(Tag::kDouble, value); }
  static Item Date(int64_t millis) { return Of(Tag::kDate, millis); }
  static Item String(std::string_view text);
  static Item Document(const Fields& fields = {});
  static Item Document(const std::string& key, const Item& value);
  static Item Array(const std::vector<Item>& items);

  // These give nothing for text that is no such value, exactly.
  static std::optional<Item> ObjectId(std::string_view hex);
  static std::optional<Item> Uuid(std::string_view text);
  static std::optional<Item> Decimal(std::string_view text);

  // Any value in Extended JSON. Throws an Error.
  static Item FromJson(std::string_view json);

  // A filter or an order, in what StrictJson() takes. Throws an Error.
  static Item FromQuery(std::string_view lenient);

  Value View() const { return {tag, bytes}; }

  Tag tag = Tag::kNull;
  std::string bytes;
};

// Turns the JSON of MongoDB's shell and Java driver into JSON proper: it allows single quotes, bare keys, line breaks
// in strings, a comma after the last item, and ObjectId("..."), ISODate("..."), new Date(...) and NumberLong(...) with
// its kin.
std::string StrictJson(std::string_view lenient);

}  // namespace forager::formats::bson
