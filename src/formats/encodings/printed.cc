#include "formats/encodings/printed.h"

#include <fmt/format.h>
#include <simdutf.h>

#include <cmath>

#include "types/char_padding.h"
#include "types/intervals.h"
#include "types/scalars.h"
#include "types/vectors.h"

namespace forager::formats {
namespace {

void AppendBase64(std::string& out, std::string_view bytes) {
  const size_t start = out.size();
  out.resize(start + simdutf::base64_length_from_binary(bytes.size()));
  simdutf::binary_to_base64(bytes.data(), bytes.size(), &out[start]);
}

std::string_view Bytes(Vector& values, size_t row) { return View(Elements<duckdb::string_t>(values)[row]); }

size_t Padding(std::string_view text, const Type& type) {
  if (type.kind != TypeKind::kChar) return 0;
  return PaddedWidth(type) - std::min<size_t>(PaddedWidth(type), CountCodePoints(text));
}

// Writes JSON, or what the Hive CLI takes for it.
class JsonWriter {
 public:
  JsonWriter(std::string& out, bool valid) : out_(out), valid_(valid) {}

  void Value(Vector& values, size_t row, const Type& type) {
    if (IsNull(values, row)) {
      out_.append("null");
    } else if (type.IsPrimitive()) {
      Primitive(values, row, type, false);
    } else if (type.kind == TypeKind::kStruct) {
      Struct(values, row, type);
    } else if (type.kind == TypeKind::kUnion) {
      Union(values, row, type);
    } else {
      List(values, row, type);
    }
  }

 private:
  void Primitive(Vector& values, size_t row, const Type& type, bool is_key) {
    if (type.IsText()) {
      const std::string_view text = Bytes(values, row);
      AppendJsonString(out_, text);
      if (const size_t padding = Padding(text, type)) out_.insert(out_.size() - 1, padding, ' ');
    } else if (type.kind == TypeKind::kBinary && !valid_) {
      out_.append(Bytes(values, row));
    } else {
      const bool quoted =
          type.IsTime() || (valid_ && (type.kind >= TypeKind::kBinary || is_key || !IsFinite(values, row, type)));
      if (quoted) out_.push_back('"');
      AppendPrimitive(out_, values, row, type);
      if (type.kind == TypeKind::kDecimal && type.scale > 0) DropTrailingZeros();
      if (quoted) out_.push_back('"');
    }
  }

  static bool IsFinite(Vector& values, size_t row, const Type& type) {
    if (type.kind == TypeKind::kFloat) return std::isfinite(Elements<float>(values)[row]);
    return type.kind != TypeKind::kDouble || std::isfinite(Elements<double>(values)[row]);
  }

  void DropTrailingZeros() {
    while (out_.back() == '0') out_.pop_back();
    if (out_.back() == '.') out_.pop_back();
  }

  void List(Vector& values, size_t row, const Type& type) {
    const bool is_map = type.kind == TypeKind::kMap;
    const duckdb::list_entry_t entry = Elements<duckdb::list_entry_t>(values)[row];
    Vector* keys = is_map ? &MapKeys(values) : nullptr;
    Vector& items = is_map ? MapValues(values) : ListItems(values);
    out_.push_back(is_map ? '{' : '[');
    for (size_t i = entry.offset; i < entry.offset + entry.length; ++i) {
      if (i > entry.offset) out_.push_back(',');
      if (is_map) {
        Primitive(*keys, i, type.children[0], true);
        out_.push_back(':');
      }
      Value(items, i, type.children.back());
    }
    out_.push_back(is_map ? '}' : ']');
  }

  void Struct(Vector& values, size_t row, const Type& type) {
    out_.push_back('{');
    for (size_t i = 0; i < type.children.size(); ++i) {
      if (i > 0) out_.push_back(',');
      AppendJsonString(out_, type.field_names[i]);
      out_.push_back(':');
      Value(Field(values, i), row, type.children[i]);
    }
    out_.push_back('}');
  }

  void Union(Vector& values, size_t row, const Type& type) {
    const size_t tag = Elements<uint8_t>(Field(values, 0))[row];
    out_.append(valid_ ? fmt::format("{{\"{}\":", tag) : fmt::format("{{{}:", tag));
    Value(Field(values, tag + 1), row, type.children.at(tag));
    out_.push_back('}');
  }

  std::string& out_;
  bool valid_;
};

}  // namespace

void AppendPrinted(std::string& out, Vector& values, size_t row, const Type& type) {
  if (IsNull(values, row)) {
    out.append("NULL");
  } else if (type.kind == TypeKind::kBinary) {
    out.append(Bytes(values, row));
  } else if (type.IsPrimitive()) {
    AppendPrimitive(out, values, row, type);
  } else {
    JsonWriter(out, false).Value(values, row, type);
  }
}

void AppendJson(std::string& out, Vector& values, size_t row, const Type& type) {
  JsonWriter(out, true).Value(values, row, type);
}

void AppendJsonString(std::string& out, std::string_view text) {
  constexpr std::string_view kSpecial = "\"\\\b\f\n\r\t";
  constexpr std::string_view kLetters = "\"\\bfnrt";
  out.push_back('"');
  size_t done = 0;
  for (size_t i = 0; i < text.size(); ++i) {
    const auto byte = static_cast<uint8_t>(text[i]);
    if (byte >= ' ' && byte != '"' && byte != '\\') continue;
    out.append(text.substr(done, i - done));
    const size_t special = kSpecial.find(text[i]);
    out.append(special == std::string_view::npos ? fmt::format("\\u{:04x}", byte)
                                                 : std::string{'\\', kLetters[special]});
    done = i + 1;
  }
  out.append(text.substr(done)).push_back('"');
}

void AppendPrimitive(std::string& out, Vector& values, size_t row, const Type& type) {
  switch (type.kind) {
    case TypeKind::kVoid:
    case TypeKind::kBoolean:
      out.append(Elements<bool>(values)[row] ? "true" : "false");
      return;
    case TypeKind::kTinyInt:
    case TypeKind::kSmallInt:
      return AppendInteger(out, static_cast<int64_t>(LoadInteger(values, row)));
    case TypeKind::kInt:
      return AppendInteger(out, Elements<int32_t>(values)[row]);
    case TypeKind::kBigInt:
      return AppendInteger(out, Elements<int64_t>(values)[row]);
    case TypeKind::kDecimal:
      return AppendDecimal(out, LoadInteger(values, row), type.scale);
    case TypeKind::kFloat:
      return AppendFloat(out, Elements<float>(values)[row]);
    case TypeKind::kDouble:
      return AppendDouble(out, Elements<double>(values)[row]);
    case TypeKind::kBinary:
      return AppendBase64(out, Bytes(values, row));
    case TypeKind::kDate:
      return AppendDate(out, Elements<int32_t>(values)[row]);
    case TypeKind::kTimestamp:
      return AppendTimestamp(out, ToInt128(Elements<duckdb::hugeint_t>(values)[row]));
    case TypeKind::kIntervalYearMonth:
      return AppendYearsAndMonths(out, Elements<int32_t>(values)[row]);
    case TypeKind::kIntervalDayTime:
      return AppendDaysAndTime(out, LoadInteger(values, row));
    default:
      out.append(Bytes(values, row));
      if (const size_t padding = Padding(Bytes(values, row), type)) out.append(padding, ' ');
  }
}

}  // namespace forager::formats
