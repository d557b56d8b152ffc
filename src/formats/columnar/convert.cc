#include "formats/columnar/convert.h"

#include <cmath>

#include "base/text.h"
#include "formats/columnar/elements.h"
#include "formats/encodings/printed.h"
#include "formats/encodings/sized_text.h"

namespace forager::formats {
namespace {

using duckdb::string_t;

bool IsExact(const Type& type) { return type.IsInteger() || type.kind == TypeKind::kDecimal; }

std::optional<Int128> FitInteger(std::optional<Int128> value, const Type& to) {
  const int bits = 8 << (static_cast<int>(to.kind) - static_cast<int>(TypeKind::kTinyInt));
  const Int128 limit = Int128{1} << (bits - 1);
  return value && *value >= -limit && *value < limit ? value : std::nullopt;
}

std::optional<Int128> ConvertExact(Int128 value, const Type& from, const Type& to) {
  if (to.kind == TypeKind::kDecimal) return Rescale(value, from.scale, to.precision, to.scale);
  if (from.scale == 0) return FitInteger(value, to);
  const Int128 unit = PowerOfTen(from.scale);
  return value % unit == 0 ? FitInteger(value / unit, to) : std::nullopt;
}

// For the types of integer form.
std::optional<Int128> ParseAs(std::string_view text, const Type& to) {
  if (to.kind == TypeKind::kDecimal) return ParseDecimal(text, to.precision, to.scale);
  if (to.kind == TypeKind::kTimestamp) return ParseTimestamp(text);
  if (to.kind == TypeKind::kDate) {
    const auto nanos = ParseTimestamp(text);
    return nanos && *nanos % kNanosPerDay == 0 ? std::optional(*nanos / kNanosPerDay) : std::nullopt;
  }
  if (to.IsInteger()) {
    const Type widest = Type::Decimal(kMaxDecimalPrecision, 18);
    const auto unscaled = ParseDecimal(text, widest.precision, widest.scale);
    return unscaled ? ConvertExact(*unscaled, widest, to) : std::nullopt;
  }
  if (EqualsIgnoreCase(text, "true")) return 1;
  return EqualsIgnoreCase(text, "false") ? std::optional<Int128>(0) : std::nullopt;
}

// Each Store function returns whether there was a value.
bool StoreExact(Vector& out, size_t index, std::optional<Int128> value) {
  if (value) StoreInteger(out, index, *value);
  return value.has_value();
}

template <typename T>
bool StoreFloating(Vector& out, size_t index, std::optional<T> value, std::string_view text) {
  if (!value || (std::isinf(*value) && text.find("Infinity") == std::string_view::npos)) return false;
  Elements<T>(out)[index] = *value;
  return true;
}

bool StoreParsed(Vector& out, size_t index, std::string_view text, const Type& to) {
  if (IsBytes(to)) {
    const auto bytes = FitToLength(text, to);
    if (bytes) Elements<string_t>(out)[index] = Keep(out, *bytes);
    return bytes.has_value();
  }
  if (text.empty()) {
    SetNull(out, index);
    return true;
  }
  if (to.kind == TypeKind::kFloat) return StoreFloating(out, index, ParseFloat(text), text);
  if (to.kind == TypeKind::kDouble) return StoreFloating(out, index, ParseDouble(text), text);
  return StoreExact(out, index, ParseAs(text, to));
}

}  // namespace

bool KeepsConstants(const Type& from, const Type& to) {
  if (from.kind == TypeKind::kChar || to.kind == TypeKind::kChar) return false;  // stored with padding
  if (IsBytes(from) && IsBytes(to)) return to.length == 0 || (from.length != 0 && from.length <= to.length);
  if (from.IsInteger() && to.IsInteger()) return from.kind <= to.kind;
  return from.kind == to.kind && from.scale == to.scale && from.precision <= to.precision;
}

void ConvertValues(const Type& from, Vector& in, const Type& to, Vector& out, size_t count, bool floats_as_printed,
                   const OnMisfit& on_misfit) {
  std::string text;
  const auto print = [&](size_t i) -> const std::string& {
    text.clear();
    AppendPrinted(text, in, i, from);
    return text;
  };
  const auto convert_each = [&](auto&& store) {
    ForEachPresent(out, count, [&](size_t i) {
      if (store(i)) return;
      SetNull(out, i);
      on_misfit(i, print(i), fmt::format("is stored as {} and does not fit {}", from.Name(), to.Name()));
    });
  };

  if (IsBytes(from) && IsBytes(to)) {
    convert_each([&](size_t i) {
      const auto bytes = FitToLength(View(Elements<string_t>(in)[i]), to);
      if (bytes) Elements<string_t>(out)[i] = Borrow(*bytes);
      return bytes.has_value();
    });
  } else if (IsExact(from) && IsExact(to)) {
    convert_each([&](size_t i) { return StoreExact(out, i, ConvertExact(LoadInteger(in, i), from, to)); });
  } else if (from.kind == TypeKind::kFloat && to.kind == TypeKind::kDouble && !floats_as_printed) {
    FillPresent<double>(out, count, [&](size_t i) { return Elements<float>(in)[i]; });
  } else {
    convert_each([&](size_t i) { return StoreParsed(out, i, print(i), to); });
  }
}

}  // namespace forager::formats
