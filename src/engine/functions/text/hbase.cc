// Values as the class Bytes of HBase makes them, and numbers of any length as text.
#include "base/error.h"
#include "base/text.h"
#include "engine/functions/coercion.h"
#include "engine/functions/text/binding.h"
#include "formats/encodings/hbase_bytes.h"
#include "types/big_decimal.h"

namespace forager::engine {
namespace {

const Type kString = {TypeKind::kString};
const Type kBinary = {TypeKind::kBinary};

Scalar ToBytes(Call& call) {
  const Type type = call.arguments[0].type;
  if (type.IsText()) return Cast(std::move(call.arguments[0]), kBinary);
  if (type.kind != TypeKind::kBoolean && !type.IsNumeric())
    Fail("to_bytes takes text, a number or a BOOLEAN, not {}", ToUpper(type.Name()));
  return ApplyToFirst(call, kBinary, [type](Vectors in, size_t count, Vector& out) {
    const auto encoder = formats::MakeBytesEncoder(type);
    const std::span<const std::string_view> cells = encoder->Encode(in[0], count);
    RowByRow([&](Vectors, size_t row, Vector&) {
      const bool is_true = type.kind == TypeKind::kBoolean && cells[row][0] != 0;
      StoreBytes(out, row, is_true ? "\xFF" : cells[row]);
    })(in, count, out);
  });
}

// (bytes, the name of a type). Bytes of another width give NULL.
Scalar FromBytes(Call& call) {
  const std::string name = ToLower(ConstantText(call, 1));
  constexpr TypeKind kKinds[] = {TypeKind::kBoolean, TypeKind::kTinyInt, TypeKind::kSmallInt, TypeKind::kInt,
                                 TypeKind::kBigInt,  TypeKind::kFloat,   TypeKind::kDouble,   TypeKind::kTimestamp};
  const auto* kind = std::ranges::find(kKinds, name, [](TypeKind kind) { return Type{kind}.Name(); });
  if (kind == std::end(kKinds))
    Fail("from_bytes takes the name of a type of fixed width, such as 'bigint', not {}", Quote(name));
  call.arguments[0] = AsText(std::move(call.arguments[0]));
  return ApplyToFirst(call, {*kind}, [kind = *kind](Vectors in, size_t count, Vector& out) {
    std::vector<std::string_view> cells(count);
    for (size_t row = 0; row < count; ++row) {
      if (!IsNull(in[0], row)) cells[row] = BytesAt(in[0], row);
    }
    formats::MakeBytesDecoder({kind})->Decode(cells, out, [](size_t, const std::string&) {});
  });
}

Scalar ToStringBinary(Call& call) {
  return Rewriting(call, kString, [](std::string_view bytes, std::string& text) {
    for (const char byte : bytes)
      text += byte >= ' ' && byte <= '~' && byte != '\\' ? std::string{byte}
                                                         : fmt::format("\\x{:02X}", static_cast<uint8_t>(byte));
  });
}

Scalar DecimalToBytes(Call& call) {
  return Rewriting(call, kBinary, [](std::string_view text, std::string& bytes) {
    const std::optional<BigDecimal> number = BigDecimal::Parse(text);
    if (!number) return false;
    AppendBigEndian<int32_t>(bytes, number->scale);
    bytes += number->UnscaledBytes();
    return true;
  });
}

Scalar DecimalFromBytes(Call& call) {
  return Rewriting(call, kString, [](std::string_view bytes, std::string& text) {
    const auto number =
        bytes.size() > 4 ? BigDecimal::FromBytes(bytes.substr(4), LoadBigEndian<int32_t>(bytes.data())) : std::nullopt;
    if (number) text = number->Text();
    return number.has_value();
  });
}

bool KeepIfSpecial(std::string_view number, std::string& text) {
  text = number;
  return number == "NaN" || number == "Infinity" || number == "-Infinity";
}

Scalar PlainDecimal(Call& call) {
  return Rewriting(call, kString, [](std::string_view written, std::string& text) {
    const std::optional<BigDecimal> number = BigDecimal::Parse(written);
    if (number) text = number->Text();
    return number || KeepIfSpecial(written, text);
  });
}

// As a DOUBLE prints, unless that would change the number.
Scalar DoubleText(Call& call) {
  return Rewriting(call, kString, [](std::string_view written, std::string& text) {
    const std::optional<BigDecimal> number = BigDecimal::Parse(written);
    if (!number) return KeepIfSpecial(written, text);
    AppendDouble(text, ParseDouble(written).value_or(0));
    if (BigDecimal::Parse(text).value_or(BigDecimal()).Stripped() != number->Stripped()) text = number->Text();
    return true;
  });
}

constexpr Function kFunctions[] = {
    {"to_bytes", "value", ToBytes},
    {"from_bytes", "bytes, type", FromBytes},
    {"to_string_binary", "bytes", ToStringBinary},
    {"decimal_to_bytes", "text", DecimalToBytes},
    {"decimal_from_bytes", "bytes", DecimalFromBytes},
    {"plain_decimal", "number", PlainDecimal},
    {"double_text", "number", DoubleText},
};

}  // namespace

std::span<const Function> HBaseFunctions() { return kFunctions; }

}  // namespace forager::engine
