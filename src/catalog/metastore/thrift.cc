#include "catalog/metastore/thrift.h"

namespace forager::catalog::metastore {
namespace {

constexpr int kDeepest = 64;
constexpr uint32_t kLargestSize = 1 << 30;

size_t WidthOf(WireType type) {
  switch (type) {
    case WireType::kBool:
    case WireType::kByte:
      return 1;
    case WireType::kI16:
      return 2;
    case WireType::kI32:
      return 4;
    case WireType::kDouble:
    case WireType::kI64:
      return 8;
    default:
      throw Malformed(fmt::format("its answer has a value of the unknown type {}", static_cast<int>(type)));
  }
}

WireType NextType(Source& in) { return WireType{in.Number<uint8_t>()}; }

}  // namespace

size_t Source::Size() {
  const auto size = Number<uint32_t>();
  if (size > kLargestSize) throw Malformed(fmt::format("its answer gives a size of {}", size));
  return size;
}

void Source::Skip(WireType type, int depth) {
  if (depth > kDeepest) throw Malformed(fmt::format("its answer has over {} levels", kDeepest));
  if (type == WireType::kString) {
    Take(Size());
  } else if (type == WireType::kStruct) {
    for (WireType field = NextType(*this); field != WireType::kStop; field = NextType(*this)) {
      Number<int16_t>();
      Skip(field, depth + 1);
    }
  } else if (type == WireType::kMap || type == WireType::kList || type == WireType::kSet) {
    const WireType key = type == WireType::kMap ? NextType(*this) : WireType::kStop;
    const WireType value = NextType(*this);
    for (size_t left = Size(); left > 0; --left) {
      if (type == WireType::kMap) Skip(key, depth + 1);
      Skip(value, depth + 1);
    }
  } else {
    Take(WidthOf(type));
  }
}

std::string_view BytesSource::Take(size_t size) {
  if (size > rest_.size()) throw Malformed("its answer ends within a value");
  const std::string_view taken(rest_.data(), size);
  rest_.remove_prefix(size);
  return taken;
}

std::string_view BytesSource::TakeValue(WireType type) {
  const char* start = rest_.data();
  Skip(type);
  return {start, rest_.data()};
}

void RequireType(WireType found, WireType wanted) {
  if (found == wanted) return;
  throw Malformed(fmt::format("the Metastore sent a value of Thrift's type {} where Hive has {}",
                              static_cast<int>(found), static_cast<int>(wanted)));
}

std::string Codec<std::string>::Read(BytesSource& in) { return std::string(in.Take(in.Size())); }

void Codec<std::string>::Write(std::string& out, std::string_view value) {
  AppendBigEndian<uint32_t>(out, value.size());
  out += value;
}

Struct Codec<Struct>::Read(BytesSource& in) {
  Struct value;
  for (WireType type = NextType(in); type != WireType::kStop; type = NextType(in)) {
    const auto id = in.Number<int16_t>();
    value.fields_[id] = {type, std::string(in.TakeValue(type))};
  }
  return value;
}

void Codec<Struct>::Write(std::string& out, const Struct& value) {
  for (const auto& [id, field] : value.fields_) {
    out += static_cast<char>(field.type);
    AppendBigEndian<int16_t>(out, id);
    out += field.bytes;
  }
  out += static_cast<char>(WireType::kStop);
}

}  // namespace forager::catalog::metastore
