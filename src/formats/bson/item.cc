#include "formats/bson/item.h"

#include <absl/strings/escaping.h>
#include <absl/strings/str_replace.h>
#include <bson/bson.h>

#include <algorithm>
#include <cctype>

#include "base/text.h"
#include "types/scalars.h"
#include "types/zones.h"

namespace forager::formats::bson {
namespace {

std::optional<std::string> FromHex(std::string_view hex) {
  std::string bytes;
  return absl::HexStringToBytes(hex, &bytes) ? std::optional(bytes) : std::nullopt;
}

// Takes a string in either quotes, and gives it in double ones.
std::string TakeString(std::string_view& rest) {
  const char quote = rest.front();
  std::string text = "\"";
  size_t i = 1;
  for (; i < rest.size() && rest[i] != quote; ++i) {
    if (rest[i] == '\\' && i + 1 < rest.size()) {
      text += rest[++i] == '\'' ? "'" : std::string{'\\', rest[i]};
    } else if (rest[i] == '"' || static_cast<uint8_t>(rest[i]) < ' ') {
      text += fmt::format("\\u{:04x}", static_cast<int>(rest[i]));
    } else {
      text += rest[i];
    }
  }
  if (i < rest.size()) text += '"';
  rest.remove_prefix(std::min(i + 1, rest.size()));
  return text;
}

std::string TakeWord(std::string_view& rest) {
  constexpr std::pair<std::string_view, std::string_view> kConstructors[] = {
      {"ObjectId", "$oid"},        {"ISODate", "$date"}, {"NumberLong", "$numberLong"},
      {"NumberInt", "$numberInt"}, {"Date", "$date"},    {"NumberDecimal", "$numberDecimal"}};
  std::string word(rest.substr(0, std::max<size_t>(rest.find_first_of(" \t\r\n:,(){}[]\"'"), 1)));
  rest.remove_prefix(word.size());
  if (Trim(rest).starts_with(':')) return '"' + word + '"';
  if (word == "new") return "";
  for (const auto& [name, key] : kConstructors) {
    const size_t end = rest.find(')');
    if (word != name || !rest.starts_with('(') || end == std::string_view::npos) continue;
    std::string argument(Trim(rest.substr(1, end - 1)));
    std::erase_if(argument, [](char c) { return c == '"' || c == '\''; });
    rest.remove_prefix(end + 1);
    if (key == "$date") {
      const std::optional<Int128> instant = ParseInstant(argument) ? ParseInstant(argument) : ParseTimestamp(argument);
      if (instant) argument = std::to_string(static_cast<int64_t>(FloorDivide(*instant, kNanosPerMilli)));
      return fmt::format(R"({{"$date":{{"$numberLong":"{}"}}}})", argument);
    }
    return fmt::format(R"({{"{}":"{}"}})", key, argument);
  }
  return word;
}

}  // namespace

Item Item::String(std::string_view text) {
  Item item{Tag::kString};
  AppendString(item.bytes, text);
  return item;
}

Item Item::Document(const Fields& fields) {
  Item item{Tag::kDocument};
  const size_t start = BeginDocument(item.bytes);
  for (const auto& [key, value] : fields) {
    AppendKey(item.bytes, value.tag, key);
    item.bytes += value.bytes;
  }
  EndDocument(item.bytes, start);
  return item;
}

Item Item::Document(const std::string& key, const Item& value) { return Document(Fields{{key, value}}); }

Item Item::Array(const std::vector<Item>& items) {
  Fields fields;
  for (const Item& item : items) fields.emplace_back(std::to_string(fields.size()), item);
  return {Tag::kArray, Document(fields).bytes};
}

std::optional<Item> Item::ObjectId(std::string_view hex) {
  const std::optional<std::string> bytes = hex.size() == 24 ? FromHex(hex) : std::nullopt;
  return bytes ? std::optional(Item{Tag::kObjectId, *bytes}) : std::nullopt;
}

std::optional<Item> Item::Uuid(std::string_view text) {
  std::string hex(text);
  const bool has_form = std::erase(hex, '-') == 4 && hex.size() == 32;
  const std::optional<std::string> bytes = has_form ? FromHex(hex) : std::nullopt;
  if (!bytes) return std::nullopt;
  Item item{Tag::kBinary};
  AppendBinary(item.bytes, kUuidSubtype, *bytes);
  return item;
}

std::optional<Item> Item::Decimal(std::string_view text) {
  bson_decimal128_t number;
  if (text.find('\0') != std::string_view::npos || !bson_decimal128_from_string(std::string(text).c_str(), &number)) {
    return std::nullopt;
  }
  return Of(Tag::kDecimal, number);
}

Item Item::FromJson(std::string_view json) {
  const std::string wrapped = fmt::format(R"({{"v":{}}})", json);
  bson_error_t error;
  bson_t parsed;
  if (!bson_init_from_json(&parsed, wrapped.data(), std::ssize(wrapped), &error)) {
    Fail("{} is not valid JSON ({})", Quote(json), std::string_view(error.message).substr(0, 200));
  }
  const bool is_one = bson_count_keys(&parsed) == 1;
  Item item = Copy(AsDocument({reinterpret_cast<const char*>(bson_get_data(&parsed)), parsed.len})["v"]);
  bson_destroy(&parsed);
  if (!is_one) Fail("{} is not one JSON value", Quote(json));
  return item;
}

// libbson takes these two operators for parts of its old forms of values, so they pass it under other names.
Item Item::FromQuery(std::string_view lenient) {
  std::string json = StrictJson(lenient);
  const bool has_binary = json.find(R"("$binary":")") != std::string::npos;
  absl::StrReplaceAll({{R"("$regex":)", R"("\u001Fregex":)"}, {has_binary ? "" : R"("$type":)", R"("\u001Ftype":)"}},
                      &json);
  Item query = FromJson(json);
  absl::StrReplaceAll({{"\x1Fregex", "$regex"}, {"\x1Ftype", "$type"}}, &query.bytes);
  if (query.tag != Tag::kDocument) Fail("{} is not a JSON object", Quote(lenient));
  return query;
}

std::string StrictJson(std::string_view lenient) {
  std::string json;
  for (std::string_view rest = Trim(lenient); !rest.empty(); rest = Trim(rest)) {
    if (rest.front() == '"' || rest.front() == '\'') {
      json += TakeString(rest);
    } else if (std::string_view("{}[]:,").find(rest.front()) == std::string_view::npos) {
      json += ' ' + TakeWord(rest);
    } else {
      if ((rest.front() == '}' || rest.front() == ']') && json.ends_with(',')) json.pop_back();
      json += rest.front();
      rest.remove_prefix(1);
    }
  }
  return json;
}

}  // namespace forager::formats::bson
