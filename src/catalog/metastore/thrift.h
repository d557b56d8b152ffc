// Thrift's binary protocol. Integers are big-endian.
//
//   string   size:i32 bytes
//   list     type:u8 count:i32 elements            a set is the same
//   map      key type:u8 value type:u8 count:i32 keys and values in turn
//   struct   (type:u8 id:i16 value)... 0
//
// A struct keeps its fields encoded, so one that is read, changed and sent back loses none that we do not know.
#pragma once

#include <concepts>
#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "base/bytes.h"
#include "base/error.h"

namespace forager::catalog::metastore {

enum class WireType : uint8_t {
  kStop = 0,
  kBool = 2,
  kByte = 3,
  kDouble = 4,
  kI16 = 6,
  kI32 = 8,
  kI64 = 10,
  kString = 11,
  kStruct = 12,
  kMap = 13,
  kSet = 14,
  kList = 15,
};

// The bytes are not Thrift, or not what the call returns.
class Malformed : public Error {
 public:
  using Error::Error;
};

// Bytes that may be still to arrive.
class Source {
 public:
  virtual ~Source() = default;

  // The result lasts until the next call.
  virtual std::string_view Take(size_t size) = 0;

  template <typename T>
  T Number() {
    return LoadBigEndian<T>(Take(sizeof(T)).data());
  }

  size_t Size();
  void Skip(WireType type, int depth = 0);
};

class BytesSource final : public Source {
 public:
  explicit BytesSource(std::string_view bytes) : rest_(bytes) {}

  std::string_view Take(size_t size) override;

  // Passes over one value, and returns its bytes.
  std::string_view TakeValue(WireType type);

 private:
  std::string_view rest_;
};

template <typename T>
struct Field {
  int16_t id;
};

template <typename T>
struct Codec;

void RequireType(WireType found, WireType wanted);

class Struct {
 public:
  // Numbers the fields from 1, as the arguments of a call are.
  template <typename... T>
  static Struct Of(const T&... values) {
    Struct result;
    int16_t id = 0;
    (result.Set(Field<T>{++id}, values), ...);
    return result;
  }

  // A field that is absent reads as empty, or 0.
  template <typename T>
  T Get(Field<T> field) const {
    const auto entry = fields_.find(field.id);
    if (entry == fields_.end()) return {};
    RequireType(entry->second.type, Codec<T>::kType);
    BytesSource in(entry->second.bytes);
    return Codec<T>::Read(in);
  }

  template <typename T>
  Struct& Set(Field<T> field, const std::type_identity_t<T>& value) {
    Codec<T>::Write((fields_[field.id] = {Codec<T>::kType}).bytes, value);
    return *this;
  }

  bool Has(int16_t id) const { return fields_.contains(id); }
  int16_t HighestId() const { return fields_.empty() ? int16_t{0} : fields_.rbegin()->first; }

  bool operator==(const Struct&) const = default;

 private:
  friend struct Codec<Struct>;

  struct Encoded {
    WireType type = WireType::kStop;
    std::string bytes;

    bool operator==(const Encoded&) const = default;
  };

  std::map<int16_t, Encoded> fields_;
};

using Texts = std::vector<std::string>;
using Structs = std::vector<Struct>;
using TextMap = std::map<std::string, std::string, std::less<>>;

template <std::integral T>
struct Codec<T> {
  static constexpr WireType kType = sizeof(T) == 1   ? WireType::kBool
                                    : sizeof(T) == 2 ? WireType::kI16
                                    : sizeof(T) == 4 ? WireType::kI32
                                                     : WireType::kI64;
  using Stored = std::conditional_t<sizeof(T) == 1, uint8_t, T>;

  static T Read(BytesSource& in) { return static_cast<T>(in.Number<Stored>()); }
  static void Write(std::string& out, T value) { AppendBigEndian<Stored>(out, value); }
};

template <>
struct Codec<std::string> {
  static constexpr WireType kType = WireType::kString;

  static std::string Read(BytesSource& in);
  static void Write(std::string& out, std::string_view value);
};

template <>
struct Codec<Struct> {
  static constexpr WireType kType = WireType::kStruct;

  static Struct Read(BytesSource& in);
  static void Write(std::string& out, const Struct& value);
};

template <typename T>
struct Codec<std::vector<T>> {
  static constexpr WireType kType = WireType::kList;

  static std::vector<T> Read(BytesSource& in) {
    RequireType(WireType{in.Number<uint8_t>()}, Codec<T>::kType);
    std::vector<T> values;
    for (size_t left = in.Size(); left > 0; --left) values.push_back(Codec<T>::Read(in));
    return values;
  }

  static void Write(std::string& out, const std::vector<T>& values) {
    out += static_cast<char>(Codec<T>::kType);
    AppendBigEndian<uint32_t>(out, values.size());
    for (const T& value : values) Codec<T>::Write(out, value);
  }
};

template <typename T>
struct Codec<std::map<std::string, T, std::less<>>> {
  static constexpr WireType kType = WireType::kMap;
  using Map = std::map<std::string, T, std::less<>>;

  static Map Read(BytesSource& in) {
    RequireType(WireType{in.Number<uint8_t>()}, WireType::kString);
    RequireType(WireType{in.Number<uint8_t>()}, Codec<T>::kType);
    Map map;
    for (size_t left = in.Size(); left > 0; --left) {
      std::string key = Codec<std::string>::Read(in);
      map.emplace(std::move(key), Codec<T>::Read(in));
    }
    return map;
  }

  static void Write(std::string& out, const Map& map) {
    out += {static_cast<char>(WireType::kString), static_cast<char>(Codec<T>::kType)};
    AppendBigEndian<uint32_t>(out, map.size());
    for (const auto& [key, value] : map) {
      Codec<std::string>::Write(out, key);
      Codec<T>::Write(out, value);
    }
  }
};

}  // namespace forager::catalog::metastore
