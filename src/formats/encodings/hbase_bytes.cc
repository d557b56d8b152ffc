#include "formats/encodings/hbase_bytes.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.h"
#include "formats/encodings/text_primitives.h"
#include "types/batch.h"
#include "types/big_decimal.h"
#include "types/scalars.h"
#include "types/vectors.h"

namespace forager::formats {
namespace {

using Cells = std::span<const std::string_view>;

// The years 0 to 9999.
constexpr int64_t kFirstMilli = -719'528 * kMillisPerDay;
constexpr int64_t kLastMilli = 2'932'897 * kMillisPerDay - 1;

bool IsPrintable(std::string_view cell) {
  return std::ranges::all_of(cell, [](char byte) { return byte >= ' ' && byte <= '~'; });
}

std::string ExplainWidth(std::string_view cell, const Type& type) {
  if (IsPrintable(cell)) return fmt::format("is text, not a binary {}: map the column with #s", ToUpper(type.Name()));
  const bool fits_another = type.IsNumeric() && std::has_single_bit(cell.size()) && cell.size() <= 8;
  const std::array integers = {"TINYINT", "SMALLINT", "INT or FLOAT", "BIGINT or DOUBLE"};
  return fmt::format("is {}, but {} in binary has {}{}", Counted(cell.size(), "raw byte"), WithArticle(type),
                     BinaryWidth(type),
                     fits_another ? fmt::format(": declare it {}", integers.at(std::countr_zero(cell.size()))) : "");
}

// Whether a number in two's complement has no byte that it could do without.
bool IsMinimal(std::string_view number) {
  if (number.size() < 2) return !number.empty();
  return static_cast<int8_t>(number[0]) != static_cast<int8_t>(number[1]) >> 7;
}

std::optional<Int128> ToDecimal(std::string_view number, int scale, const Type& type) {
  if (number.size() >= sizeof(Int128) || scale < 0 || scale > kMaxDecimalPrecision) {
    const std::optional<BigDecimal> wide = BigDecimal::FromBytes(number, scale);
    return wide ? ParseDecimal(wide->Text(), type.precision, type.scale) : std::nullopt;
  }
  Int128 unscaled = static_cast<int8_t>(number.front()) < 0 ? -1 : 0;
  for (const char byte : number) unscaled = unscaled << 8 | static_cast<uint8_t>(byte);
  return Rescale(unscaled, scale, type.precision, type.scale);
}

class BytesDecoder : public Decoder {
 public:
  explicit BytesDecoder(Type type) : type_(std::move(type)), width_(BinaryWidth(type_)) {}

  void Decode(Cells cells, Vector& out, const OnBadCell& on_bad) override {
    switch (type_.kind) {
      case TypeKind::kBinary:
        for (size_t i = 0; i < cells.size(); ++i) {
          Elements<duckdb::string_t>(out)[i] = Borrow(cells[i]);
          if (IsAbsent(cells[i])) SetNull(out, i);
        }
        return;
      case TypeKind::kBoolean:
        return Each(cells, out, on_bad, [&](size_t i) { return (Elements<bool>(out)[i] = cells[i][0] != 0), kGood; });
      case TypeKind::kDecimal:
        return Each(cells, out, on_bad, [&](size_t i) { return ReadDecimal(cells[i], out, i); });
      case TypeKind::kDate:
      case TypeKind::kTimestamp:
        return Each(cells, out, on_bad, [&](size_t i) { return ReadTime(cells[i], out, i); });
      default:
        if (width_ == 1) return Swap<int8_t>(cells, out, on_bad);
        if (width_ == 2) return Swap<int16_t>(cells, out, on_bad);
        return width_ == 4 ? Swap<int32_t>(cells, out, on_bad) : Swap<int64_t>(cells, out, on_bad);
    }
  }

 private:
  using Problem = const char*;
  static constexpr Problem kGood = nullptr;

  // Calls `read` for each cell that has bytes, and the right number of them.
  template <typename Read>
  void Each(Cells cells, Vector& out, const OnBadCell& on_bad, Read read) const {
    for (size_t i = 0; i < cells.size(); ++i) {
      if (cells[i].empty()) {
        SetNull(out, i);
      } else if (width_ != 0 && cells[i].size() != width_) {
        SetNull(out, i);
        on_bad(i, ExplainWidth(cells[i], type_));
      } else if (const Problem problem = read(i)) {
        SetNull(out, i);
        on_bad(i, problem);
      }
    }
  }

  template <typename T>
  void Swap(Cells cells, Vector& out, const OnBadCell& on_bad) const {
    T* values = Elements<T>(out);
    Each(cells, out, on_bad, [&](size_t i) { return (values[i] = LoadBigEndian<T>(cells[i].data())), kGood; });
  }

  Problem ReadTime(std::string_view cell, Vector& out, size_t row) const {
    const auto millis = LoadBigEndian<int64_t>(cell.data());
    if (millis < kFirstMilli || millis > kLastMilli) {
      return IsPrintable(cell) ? "is text, not binary milliseconds: map the column with #s"
                               : "is no count of milliseconds in the years 0 to 9999; declare the column BIGINT";
    }
    const bool is_date = type_.kind == TypeKind::kDate;
    if (is_date && millis % kMillisPerDay != 0) return "is not midnight in UTC; declare the column TIMESTAMP";
    StoreInteger(out, row, is_date ? Int128{millis / kMillisPerDay} : Int128{millis} * kNanosPerMilli);
    return kGood;
  }

  // The second byte tells the three forms apart: 00 or FF, the length of the rest, or a character.
  Problem ReadDecimal(std::string_view cell, Vector& out, size_t row) const {
    constexpr size_t kLongest = 512;
    const int32_t scale = cell.size() > 4 ? LoadBigEndian<int32_t>(cell.data()) : INT32_MAX;
    std::optional<Int128> value;
    if (scale > INT16_MIN && scale < INT16_MAX && cell.size() <= kLongest && IsMinimal(cell.substr(4))) {
      value = ToDecimal(cell.substr(4), scale, type_);
    } else if (cell.size() > 2 && cell.size() < ' ' && static_cast<size_t>(cell[1]) == cell.size() - 2 &&
               static_cast<uint8_t>(cell[0]) <= kMaxDecimalPrecision) {
      value = ToDecimal(cell.substr(2), cell[0], type_);
    } else if (value = ParseDecimal(cell, type_.precision, type_.scale); !value && !ParseDouble(cell)) {
      return "is not a DECIMAL in binary or as text; if it is another kind of number, declare the column as that";
    }
    if (!value) return "is a DECIMAL with too many digits; declare a wider type";
    StoreInteger(out, row, *value);
    return kGood;
  }

  Type type_;
  size_t width_;
};

class BytesEncoder : public Encoder {
 public:
  explicit BytesEncoder(Type type) : type_(std::move(type)), width_(BinaryWidth(type_)) {}

  Cells Encode(Vector& values, size_t count) override {
    cells_.assign(count, {});
    if (type_.kind != TypeKind::kBinary) bytes_.resize(count * (width_ != 0 ? width_ : 4 + sizeof(Int128)));
    char* to = bytes_.data();
    for (size_t i = 0; i < count; ++i) {
      if (IsNull(values, i)) continue;
      if (type_.kind == TypeKind::kBinary) {
        cells_[i] = View(Elements<duckdb::string_t>(values)[i]);
      } else {
        cells_[i] = {to, Store(to, values, i)};
        to += cells_[i].size();
      }
    }
    return cells_;
  }

 private:
  char* Store(char* to, Vector& values, size_t row) const {
    switch (type_.kind) {
      case TypeKind::kDecimal:
        return StoreDecimal(to, LoadInteger(values, row));
      case TypeKind::kDate:
        return StoreBigEndian<int64_t>(to, Elements<int32_t>(values)[row] * kMillisPerDay);
      case TypeKind::kTimestamp: {
        const Int128 nanos = LoadInteger(values, row);
        if (nanos % kNanosPerMilli != 0) {
          throw RefusedRow(row, "a binary TIMESTAMP holds whole milliseconds, and this one is finer; map it with #s");
        }
        return StoreBigEndian<int64_t>(to, static_cast<int64_t>(nanos / kNanosPerMilli));
      }
      default:
        return std::reverse_copy(Elements<char>(values) + row * width_, Elements<char>(values) + (row + 1) * width_,
                                 to);
    }
  }

  char* StoreDecimal(char* to, Int128 unscaled) const {
    to = StoreBigEndian<int32_t>(to, type_.scale);
    int size = 1;
    while (unscaled >> (8 * size - 1) != unscaled >> 127) ++size;
    while (size-- > 0) *to++ = static_cast<char>(unscaled >> (8 * size));
    return to;
  }

  Type type_;
  size_t width_;
  std::string bytes_;
  std::vector<std::string_view> cells_;
};

}  // namespace

size_t BinaryWidth(const Type& type) {
  switch (type.kind) {
    case TypeKind::kBoolean:
    case TypeKind::kTinyInt:
      return 1;
    case TypeKind::kSmallInt:
      return 2;
    case TypeKind::kInt:
    case TypeKind::kFloat:
      return 4;
    case TypeKind::kBigInt:
    case TypeKind::kDouble:
    case TypeKind::kDate:
    case TypeKind::kTimestamp:
      return 8;
    default:
      return 0;
  }
}

std::unique_ptr<Decoder> MakeBytesDecoder(const Type& type) { return std::make_unique<BytesDecoder>(type); }
std::unique_ptr<Encoder> MakeBytesEncoder(const Type& type) { return std::make_unique<BytesEncoder>(type); }

}  // namespace forager::formats
