// Joining, cutting and measuring text.
#include "engine/functions/coercion.h"
#include "engine/functions/text/binding.h"
#include "engine/functions/text/characters.h"
#include "formats/encodings/printed.h"
#include "types/char_padding.h"
#include "types/scalars.h"

namespace forager::engine {
namespace {

using enum TypeKind;

bool IsBinary(const Scalar& value) { return value.type.kind == kBinary; }

// CHAR and VARCHAR add up their lengths, as long as the type allows the sum.
Type JoinedType(std::span<const Scalar> parts) {
  if (std::ranges::all_of(parts, IsBinary)) return {kBinary};
  Type joined = {kChar};
  for (const Scalar& part : parts) {
    if (part.type.kind == kVarchar) joined.kind = kVarchar;
    joined.length += part.type.length;
    if (part.type.length == 0 || joined.length > (joined.kind == kChar ? 255 : 65'535)) return {kString};
  }
  return PaddedTo(0, joined);
}

Scalar Concat(Call& call) {
  Type type = JoinedType(call.arguments);
  return Apply(call.name, std::move(type), AsTexts(call), Writing([](Vectors in, size_t row, std::string& text) {
                 for (Vector& part : in) text += BytesAt(part, row);
               }));
}

// Unlike a NULL argument, a NULL item is not left out, and an empty array counts as an empty text.
void JoinItems(Vector& lists, size_t row, const Type& item_type, std::string_view separator, std::string& text) {
  const duckdb::list_entry_t list = ListAt(lists, row);
  Vector& items = ListItems(lists);
  for (size_t item = list.offset; item < list.offset + list.length; ++item) {
    if (item > list.offset) text += separator;
    if (IsNull(items, item)) {
      text += "null";
    } else {
      formats::AppendPrimitive(text, items, item, item_type);
    }
  }
}

void JoinParts(Vectors in, size_t row, std::span<const Type> types, std::string& text) {
  bool first = true;
  for (size_t i = 1; i < in.size(); ++i) {
    if (IsNull(in[i], row)) continue;
    if (!std::exchange(first, false)) text += BytesAt(in[0], row);
    if (types[i].kind == kArray) {
      JoinItems(in[i], row, types[i].children[0], BytesAt(in[0], row), text);
    } else {
      text += BytesAt(in[i], row);
    }
  }
}

Scalar ConcatWithSeparator(Call& call) {
  std::vector<Type> types;
  for (Scalar& part : call.arguments) {
    if (part.type.kind != kArray || types.empty()) {
      part = AsText(std::move(part));
    } else if (!part.type.children[0].IsText()) {
      part = Cast(std::move(part), Type::Array({kString}));
    }
    types.push_back(part.type);
  }
  return Apply(call.name, {kString}, std::move(call.arguments), [types](Vectors in, size_t count, Vector& out) {
    const auto join = [&](Vectors, size_t row, std::string& text) { JoinParts(in, row, types, text); };
    Writing(join)(in.first(1), count, out);
  });
}

Scalar Choose(Call& call) {
  return Apply(call.name, {kString}, ArgumentsAs(call, {kInt, kString}), [](Vectors in, size_t count, Vector& out) {
    for (size_t row = 0; row < count; ++row) {
      const int32_t place = IsNull(in[0], row) ? 0 : IntAt(in[0], row);
      StoreBytesOrNull(out, row, place > 0 && place < std::ssize(in) ? BytesOrNull(in[place], row) : std::nullopt);
    }
  });
}

// `start` counts from 1, or from the end if it is negative.
void StoreSlice(Vector& out, size_t row, std::string_view text, int64_t start, int64_t length, bool binary) {
  const bool by_bytes = binary || IsAsciiText(text);
  const auto size = static_cast<int64_t>(by_bytes || start >= 0 ? text.size() : CountUnits(text));
  if (length <= 0 || std::abs(start) > size) return StoreBorrowed(out, row, "");
  const size_t skipped = start < 0 ? size + start : std::max<int64_t>(start - 1, 0);
  if (by_bytes) return StoreBorrowed(out, row, text.substr(skipped, length));
  thread_local std::string slice;
  slice.clear();
  AppendUnits(slice, text, skipped, length);
  StoreBytes(out, row, slice);
}

Scalar Substring(Call& call) {
  const bool binary = IsBinary(call.arguments[0]);
  if (call.arguments.size() == 2) call.arguments.push_back(Literal({kInt}, Int128{INT32_MAX}));
  return Apply("substr", {binary ? kBinary : kString}, ArgumentsAs(call, {kString, kInt}),
               RowByRow([binary](Vectors in, size_t row, Vector& out) {
                 StoreSlice(out, row, BytesAt(in[0], row), IntAt(in[1], row), IntAt(in[2], row), binary);
               }));
}

template <typename Measure>
Scalar Measuring(std::string name, Call& call, Measure measure) {
  return Apply(std::move(name), {kInt}, AsTexts(call), RowByRow([measure](Vectors in, size_t row, Vector& out) {
                 Elements<int32_t>(out)[row] = static_cast<int32_t>(measure(BytesAt(in[0], row)));
               }));
}

Scalar OctetLength(Call& call) {
  return Measuring("octet_length", call, [](std::string_view text) { return text.size(); });
}

Scalar CharacterLength(Call& call) {
  return Measuring("length", call,
                   [](std::string_view text) { return IsAsciiText(text) ? text.size() : CountCodePoints(text); });
}

Scalar Length(Call& call) { return IsBinary(call.arguments[0]) ? OctetLength(call) : CharacterLength(call); }

Scalar FirstByte(Call& call) {
  return Measuring(call.name, call,
                   [](std::string_view text) { return text.empty() ? 0 : static_cast<int8_t>(text.front()); });
}

// Hive narrows the number to 16 bits, and takes the last 8 of what is not negative then.
Scalar CharacterOf(Call& call) {
  const bool whole = call.arguments[0].type.IsInteger();
  return Apply(call.name, {kString}, ArgumentsAs(call, {whole ? kBigInt : kDouble}),
               Writing([whole](Vectors in, size_t row, std::string& text) {
                 const double real = whole ? 0 : Elements<double>(in[0])[row];
                 const int64_t number = whole      ? Elements<int64_t>(in[0])[row]
                                        : real > 0 ? static_cast<int64_t>(std::min<double>(real, INT32_MAX))
                                                   : 0;
                 if (!(real < 0) && number >= 0 && static_cast<int16_t>(number) >= 0)
                   AppendCodePoint(text, number & 0xFF);
               }));
}

template <bool kLeft, bool kRight>
Scalar TrimSpaces(Call& call) {
  return Apply(call.name, {kString}, AsTexts(call), RowByRow([](Vectors in, size_t row, Vector& out) {
                 std::string_view text = BytesAt(in[0], row);
                 if (kLeft) text.remove_prefix(std::min(text.find_first_not_of(' '), text.size()));
                 if (kRight) text = text.substr(0, text.find_last_not_of(' ') + 1);
                 StoreBorrowed(out, row, text);
               }));
}

Scalar Reverse(Call& call) {
  return Rewriting(call, {kString}, [](std::string_view text, std::string& reversed) {
    reversed = text;
    if (!IsAsciiText(text)) {
      const auto starts_character = [](char byte) { return (byte & 0xC0) != 0x80; };
      for (auto first = reversed.begin(), end = first; first != reversed.end(); first = end)
        std::reverse(first, end = std::find_if(first + 1, reversed.end(), starts_character));
    }
    std::ranges::reverse(reversed);
  });
}

void AppendRepeated(std::string& out, std::string_view part, size_t times, std::string_view function) {
  CheckTextSize(function, part.size() * times);
  if (part.size() == 1) {
    out.append(times, part.front());
  } else if (!part.empty()) {
    while (times-- > 0) out += part;
  }
}

template <bool kLeft>
bool AppendPadded(std::string& out, std::string_view text, int32_t length, std::string_view pad) {
  if (length < 0 || pad.empty()) return false;
  const size_t missing = length - std::min<size_t>(CountUnits(text), length);
  const size_t pad_length = CountUnits(pad);
  if (!kLeft) AppendUnits(out, text, 0, length);
  AppendRepeated(out, pad, missing / pad_length, kLeft ? "lpad" : "rpad");
  AppendUnits(out, pad, 0, missing % pad_length);
  if (kLeft) AppendUnits(out, text, 0, length);
  return true;
}

template <bool kLeft>
Scalar Pad(Call& call) {
  return Apply(call.name, {kString}, ArgumentsAs(call, {kString, kInt, kString}),
               Writing([](Vectors in, size_t row, std::string& text) {
                 return AppendPadded<kLeft>(text, BytesAt(in[0], row), IntAt(in[1], row), BytesAt(in[2], row));
               }));
}

Scalar RepeatText(Call& call) {
  return Apply(call.name, {kString}, ArgumentsAs(call, {kString, kInt}),
               Writing([](Vectors in, size_t row, std::string& text) {
                 AppendRepeated(text, BytesAt(in[0], row), std::max(IntAt(in[1], row), 0), "repeat");
               }));
}

Scalar Spaces(Call& call) {
  return Apply(call.name, {kString}, ArgumentsAs(call, {kInt}), Writing([](Vectors in, size_t row, std::string& text) {
                 AppendRepeated(text, " ", std::max(IntAt(in[0], row), 0), "space");
               }));
}

constexpr Function kFunctions[] = {
    {"concat", "text, [text], ...", Concat},
    {"concat_ws", "separator, text_or_array, [text_or_array], ...", ConcatWithSeparator},
    {"elt", "n, text, [text], ...", Choose},
    {"substr", "text, start, [length]", Substring},
    {"substring", "text, start, [length]", Substring},
    {"length", "text", Length},
    {"char_length", "text", CharacterLength},
    {"character_length", "text", CharacterLength},
    {"octet_length", "text", OctetLength},
    {"ascii", "text", FirstByte},
    {"chr", "code", CharacterOf},
    {"trim", "text", TrimSpaces<true, true>},
    {"ltrim", "text", TrimSpaces<true, false>},
    {"rtrim", "text", TrimSpaces<false, true>},
    {"reverse", "text", Reverse},
    {"lpad", "text, length, pad", Pad<true>},
    {"rpad", "text, length, pad", Pad<false>},
    {"repeat", "text, times", RepeatText},
    {"space", "length", Spaces},
};

}  // namespace

std::span<const Function> StringFunctions() { return kFunctions; }

}  // namespace forager::engine
