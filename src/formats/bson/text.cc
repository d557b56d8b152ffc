#include "formats/bson/text.h"

#include <bson/bson.h>
#include <simdutf.h>

#include <cmath>

#include "formats/encodings/printed.h"
#include "types/scalars.h"

namespace forager::formats::bson {
namespace {

void AppendHex(std::string& out, std::string_view bytes) {
  out.resize(out.size() + 2 * bytes.size());
  StoreHex(&out[out.size() - 2 * bytes.size()], bytes);
}

// "2024-01-31T08:00:00.000Z"
void AppendIsoDate(std::string& out, int64_t millis) {
  const int64_t days = FloorDivide(millis, kMillisPerDay);
  const int64_t time = millis - days * kMillisPerDay;
  AppendDate(out, static_cast<int32_t>(days));
  fmt::format_to(std::back_inserter(out), "T{:02}:{:02}:{:02}.{:03}Z", time / 3'600'000, time / 60'000 % 60,
                 time / 1000 % 60, time % 1000);
}

void AppendDecimal128(std::string& out, Value value) {
  const auto number = Load<bson_decimal128_t>(value.bytes.data());
  char text[BSON_DECIMAL128_STRING];
  bson_decimal128_to_string(&number, text);
  out += text;
}

void AppendUuid(std::string& out, std::string_view bytes) {
  for (const size_t size : {4, 2, 2, 2, 6}) {
    AppendHex(out, bytes.substr(0, size));
    bytes.remove_prefix(size);
    if (!bytes.empty()) out += '-';
  }
}

class JsonWriter {
 public:
  explicit JsonWriter(std::string& out) : out_(out) {}

  void Write(Value value) {
    switch (value.tag) {
      case Tag::kDocument:
      case Tag::kArray:
        return Fields(value);
      case Tag::kString:
        return AppendJsonString(out_, value.Text());
      case Tag::kDouble:
        return std::isfinite(value.Double()) ? AppendText(out_, value) : Wrapped("$numberDouble", value);
      case Tag::kInt32:
      case Tag::kInt64:
      case Tag::kBoolean:
        return AppendText(out_, value);
      case Tag::kDecimal:
        return Wrapped("$numberDecimal", value);
      case Tag::kObjectId:
        return Wrapped("$oid", value);
      case Tag::kDate:
        if (value.Integer() >= 0 && IsInCalendar(value.Integer())) return Wrapped("$date", value);
        return Print(R"({{"$date":{{"$numberLong":"{}"}}}})", value.Integer());
      case Tag::kBinary:
        return Binary(value);
      case Tag::kTimestamp:
        return Print(R"({{"$timestamp":{{"t":{},"i":{}}}}})", Load<uint32_t>(&value.bytes[4]),
                     Load<uint32_t>(value.bytes.data()));
      case Tag::kRegex:
        return Regex(value.bytes);
      case Tag::kCode:
        return Print(R"({{"$code":{}}})", Quoted(value.Text()));
      case Tag::kSymbol:
        return Print(R"({{"$symbol":{}}})", Quoted(value.Text()));
      case Tag::kScopedCode:
        return ScopedCode(value.bytes.substr(4));
      case Tag::kPointer:
        return Pointer(value.bytes);
      case Tag::kNull:
        return Print("null");
      case Tag::kUndefined:
        return Print(R"({{"$undefined":true}})");
      case Tag::kMinKey:
      case Tag::kMaxKey:
        return Print(R"({{"${}":1}})", NameOf(value.tag));
    }
  }

 private:
  template <typename... Args>
  void Print(fmt::format_string<Args...> format, Args&&... args) {
    fmt::format_to(std::back_inserter(out_), format, std::forward<Args>(args)...);
  }

  static std::string Quoted(std::string_view text) {
    std::string quoted;
    AppendJsonString(quoted, text);
    return quoted;
  }

  void Wrapped(std::string_view key, Value value) {
    out_.append("{\"").append(key).append("\":\"");
    AppendText(out_, value);
    out_.append("\"}");
  }

  void Fields(Value value) {
    CheckDepth(++depth_);
    const bool is_array = value.tag == Tag::kArray;
    out_ += is_array ? '[' : '{';
    const size_t start = out_.size();
    ForEachField(value, [&](std::string_view key, Value field) {
      if (out_.size() > start) out_ += ',';
      if (!is_array) {
        AppendJsonString(out_, key);
        out_ += ':';
      }
      Write(field);
    });
    out_ += is_array ? ']' : '}';
    --depth_;
  }

  void Binary(Value value) {
    const std::string_view bytes = value.Binary();
    std::string base64(simdutf::base64_length_from_binary(bytes.size()), '\0');
    simdutf::binary_to_base64(bytes.data(), bytes.size(), base64.data());
    Print(R"({{"$binary":{{"base64":"{}","subType":"{:02x}"}}}})", base64, value.Subtype());
  }

  void Regex(std::string_view rest) {
    const std::string pattern = Quoted(TakeName(rest));
    Print(R"({{"$regularExpression":{{"pattern":{},"options":{}}}}})", pattern, Quoted(TakeName(rest)));
  }

  void ScopedCode(std::string_view rest) {
    Print(R"({{"$code":{},"$scope":)", Quoted(TakeValue(Tag::kString, rest).Text()));
    Write(TakeValue(Tag::kDocument, rest));
    if (!rest.empty()) FailMalformed("code with a scope does not end where its length says");
    out_ += '}';
  }

  void Pointer(std::string_view rest) {
    Print(R"({{"$dbPointer":{{"$ref":{},"$id":)", Quoted(TakeValue(Tag::kString, rest).Text()));
    Write(TakeValue(Tag::kObjectId, rest));
    out_ += "}}";
  }

  std::string& out_;
  int depth_ = 0;
};

}  // namespace

void AppendJson(std::string& out, Value value) { JsonWriter(out).Write(value); }

std::string ToJson(Value value) {
  std::string json;
  AppendJson(json, value);
  return json;
}

void AppendText(std::string& out, Value value) {
  if (value.tag == Tag::kString || value.tag == Tag::kSymbol) {
    out += value.Text();
  } else if (value.IsInteger()) {
    AppendInteger(out, value.Integer());
  } else if (value.tag == Tag::kDouble) {
    AppendDouble(out, value.Double());
  } else if (value.tag == Tag::kDecimal) {
    AppendDecimal128(out, value);
  } else if (value.tag == Tag::kBoolean) {
    out += value.Boolean() ? "true" : "false";
  } else if (value.tag == Tag::kObjectId) {
    AppendHex(out, value.bytes);
  } else if (value.tag == Tag::kDate && IsInCalendar(value.Integer())) {
    AppendIsoDate(out, value.Integer());
  } else if (value.tag == Tag::kBinary && value.Subtype() == kUuidSubtype && value.Binary().size() == 16) {
    AppendUuid(out, value.Binary());
  } else {
    AppendJson(out, value);
  }
}

void StoreHex(char* to, std::string_view bytes) {
  constexpr std::string_view kDigits = "0123456789abcdef";
  for (const uint8_t byte : bytes) {
    *to++ = kDigits[byte >> 4];
    *to++ = kDigits[byte & 15];
  }
}

}  // namespace forager::formats::bson
