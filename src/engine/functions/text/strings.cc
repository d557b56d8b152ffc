// Positions and lengths count code points. Bytes that are not UTF-8 pass through unchanged.
#include <utf8proc.h>

#include "base/error.h"
#include "base/text.h"
#include "engine/functions/coercion.h"
#include "engine/functions/function.h"
#include "engine/functions/kernels.h"
#include "types/scalars.h"

namespace forager::engine {
namespace {

const Type kString = {TypeKind::kString};

bool IsBinary(const Scalar& value) { return value.type.kind == TypeKind::kBinary; }

Scalar Concat(Call& call) {
  const Type type = {std::ranges::all_of(call.arguments, IsBinary) ? TypeKind::kBinary : TypeKind::kString};
  return Apply(call.name, type, AsTexts(call), Writing([](Vectors in, size_t row, std::string& text) {
                 for (Vector& part : in) text += BytesAt(part, row);
               }));
}

void JoinParts(Vectors in, size_t row, std::string& text) {
  bool first = true;
  const auto add = [&](Vector& parts, size_t index) {
    if (IsNull(parts, index)) return;
    if (!std::exchange(first, false)) text += BytesAt(in[0], row);
    text += BytesAt(parts, index);
  };
  for (Vector& part : in.subspan(1)) {
    if (part.GetType().id() != duckdb::LogicalTypeId::LIST) {
      add(part, row);
    } else if (!IsNull(part, row)) {
      for (size_t i = 0; i < ListAt(part, row).length; ++i) add(ListItems(part), ListAt(part, row).offset + i);
    }
  }
}

Scalar ConcatWithSeparator(Call& call) {
  for (Scalar& part : call.arguments) {
    const bool is_list = part.type.kind == TypeKind::kArray && &part != call.arguments.data();
    part = is_list ? Cast(std::move(part), Type::Array(kString)) : AsText(std::move(part));
  }
  return Apply(call.name, kString, std::move(call.arguments), [](Vectors in, size_t count, Vector& out) {
    std::string text;
    for (size_t row = 0; row < count; ++row) {
      text.clear();
      if (IsNull(in[0], row)) {
        SetNull(out, row);
        continue;
      }
      JoinParts(in, row, text);
      StoreBytes(out, row, text);
    }
  });
}

// `start` counts from 1, or from the end if it is negative.
std::string_view Slice(std::string_view text, int64_t start, int64_t length, bool binary) {
  const auto size = static_cast<int64_t>(binary || start >= 0 ? text.size() : CountCodePoints(text));
  if (length <= 0 || std::abs(start) > size) return "";
  const size_t skipped = start < 0 ? size + start : std::max<int64_t>(start - 1, 0);
  return binary ? text.substr(skipped, length) : CutToLength(text.substr(CutToLength(text, skipped).size()), length);
}

Scalar Substring(Call& call) {
  const bool binary = IsBinary(call.arguments[0]);
  call.arguments[0] = AsText(std::move(call.arguments[0]));
  if (call.arguments.size() == 2) call.arguments.push_back(Literal({TypeKind::kInt}, Int128{INT32_MAX}));
  for (Scalar& number : std::span(call.arguments).subspan(1)) number = Cast(std::move(number), {TypeKind::kInt});
  return Apply("substr", {binary ? TypeKind::kBinary : TypeKind::kString}, std::move(call.arguments),
               RowByRow([binary](Vectors in, size_t row, Vector& out) {
                 StoreBorrowed(
                     out, row,
                     Slice(BytesAt(in[0], row), Elements<int32_t>(in[1])[row], Elements<int32_t>(in[2])[row], binary));
               }));
}

Scalar Length(Call& call) {
  const bool binary = IsBinary(call.arguments[0]);
  return Apply(binary ? "octet_length" : "length", {TypeKind::kInt}, AsTexts(call),
               RowByRow([binary](Vectors in, size_t row, Vector& out) {
                 const std::string_view text = BytesAt(in[0], row);
                 Elements<int32_t>(out)[row] = static_cast<int32_t>(binary ? text.size() : CountCodePoints(text));
               }));
}

template <bool kLeft, bool kRight>
Scalar TrimBlanks(Call& call) {
  return Apply(call.name, kString, AsTexts(call), RowByRow([](Vectors in, size_t row, Vector& out) {
                 std::string_view text = BytesAt(in[0], row);
                 if (kLeft) text.remove_prefix(std::min(text.find_first_not_of(' '), text.size()));
                 if (kRight) text = text.substr(0, text.find_last_not_of(' ') + 1);
                 StoreBorrowed(out, row, text);
               }));
}

void AppendInCase(std::string& out, std::string_view text, bool upper) {
  constexpr utf8proc_int32_t kSharpS = 0xDF;
  while (!text.empty()) {
    utf8proc_int32_t letter = 0;
    const auto size = utf8proc_iterate(reinterpret_cast<const uint8_t*>(text.data()), std::ssize(text), &letter);
    if (size <= 0) {
      out += text.front();
    } else if (upper && letter == kSharpS) {
      out += "SS";
    } else {
      uint8_t bytes[4];
      out.append(bytes,
                 bytes + utf8proc_encode_char(upper ? utf8proc_toupper(letter) : utf8proc_tolower(letter), bytes));
    }
    text.remove_prefix(std::max<ptrdiff_t>(size, 1));
  }
}

template <bool kUpper>
Scalar ChangeCase(Call& call) {
  return Apply(
      kUpper ? "upper" : "lower", kString, AsTexts(call),
      Writing([](Vectors in, size_t row, std::string& text) { AppendInCase(text, BytesAt(in[0], row), kUpper); }));
}

Scalar Reverse(Call& call) {
  return Apply(call.name, kString, AsTexts(call), Writing([](Vectors in, size_t row, std::string& text) {
                 const std::string_view source = BytesAt(in[0], row);
                 for (size_t end = source.size(), start = end; start-- > 0;) {
                   if (start > 0 && (source[start] & 0xC0) == 0x80) continue;
                   text += source.substr(start, end - start);
                   end = start;
                 }
               }));
}

template <bool kLeft>
Scalar Pad(Call& call) {
  std::vector<Scalar> arguments =
      Arguments(AsText(std::move(call.arguments[0])), Cast(std::move(call.arguments[1]), {TypeKind::kInt}),
                AsText(std::move(call.arguments[2])));
  return Apply(call.name, kString, std::move(arguments), RowByRow([](Vectors in, size_t row, Vector& out) {
                 const int32_t length = Elements<int32_t>(in[1])[row];
                 const std::string_view text = CutToLength(BytesAt(in[0], row), std::max(length, 0));
                 const std::string_view pad = BytesAt(in[2], row);
                 const size_t pad_length = CountCodePoints(pad);
                 size_t missing = length - CountCodePoints(text);
                 if (length < 0 || (missing > 0 && pad_length == 0)) return SetNull(out, row);
                 std::string padded(kLeft ? "" : text);
                 for (; missing > 0; missing -= std::min(missing, pad_length)) padded += CutToLength(pad, missing);
                 StoreBytes(out, row, padded.append(kLeft ? text : ""));
               }));
}

Scalar RepeatText(Call& call) {
  std::vector<Scalar> arguments =
      Arguments(AsText(std::move(call.arguments[0])), Cast(std::move(call.arguments[1]), {TypeKind::kInt}));
  return Apply(call.name, kString, std::move(arguments), Writing([](Vectors in, size_t row, std::string& text) {
                 const std::string_view part = BytesAt(in[0], row);
                 const size_t size = part.size() * std::max(Elements<int32_t>(in[1])[row], 0);
                 if (size > (128 << 20)) Fail("repeat would make a text of {}, over 128 MB", Counted(size, "byte"));
                 while (text.size() < size) text += part;
               }));
}

Scalar Hex(Call& call) {
  if (call.arguments[0].type.IsInteger()) {
    return Apply(call.name, kString, std::move(call.arguments), Writing([](Vectors in, size_t row, std::string& text) {
                   text = fmt::format("{:X}", static_cast<uint64_t>(LoadInteger(in[0], row)));
                 }));
  }
  return Apply(call.name, kString, AsTexts(call), Writing([](Vectors in, size_t row, std::string& text) {
                 constexpr std::string_view kDigits = "0123456789ABCDEF";
                 for (const char byte : BytesAt(in[0], row))
                   text.append({kDigits[static_cast<uint8_t>(byte) >> 4], kDigits[byte & 15]});
               }));
}

Scalar Unhex(Call& call) {
  return Apply(call.name, {TypeKind::kBinary}, AsTexts(call), RowByRow([](Vectors in, size_t row, Vector& out) {
                 const std::string_view digits = BytesAt(in[0], row);
                 std::string bytes((digits.size() + 1) / 2, '\0');
                 for (size_t i = 0; i < digits.size(); ++i) {
                   const size_t digit = std::string_view("0123456789abcdefABCDEF").find(digits[i]);
                   if (digit == std::string_view::npos) return SetNull(out, row);
                   char& byte = bytes[(i + digits.size() % 2) / 2];
                   byte = static_cast<char>(byte << 4 | (digit < 16 ? digit : digit - 6));
                 }
                 StoreBytes(out, row, bytes);
               }));
}

// Goes back only to the latest %, so the time is at most the product of the lengths.
bool Matches(std::string_view text, std::string_view pattern) {
  std::optional<std::pair<std::string_view, std::string_view>> retry;
  while (!text.empty() || pattern.starts_with('%')) {
    const bool escaped = pattern.starts_with("\\%") || pattern.starts_with("\\_");
    if (pattern.starts_with('%')) {
      pattern.remove_prefix(1);
      if (pattern.empty()) return true;
      retry = {text, pattern};
    } else if (pattern.starts_with('_')) {
      text.remove_prefix(std::max<size_t>(CutToLength(text, 1).size(), 1));
      pattern.remove_prefix(1);
    } else if (!pattern.empty() && pattern[escaped ? 1 : 0] == text.front()) {
      text.remove_prefix(1);
      pattern.remove_prefix(escaped ? 2 : 1);
    } else if (retry) {
      retry->first.remove_prefix(std::max<size_t>(CutToLength(retry->first, 1).size(), 1));
      std::tie(text, pattern) = *retry;
    } else {
      return false;
    }
  }
  return pattern.empty();
}

Scalar Like(Call& call) {
  return Apply(call.name, {TypeKind::kBoolean}, AsTexts(call), RowByRow([](Vectors in, size_t row, Vector& out) {
                 Elements<bool>(out)[row] = Matches(BytesAt(in[0], row), BytesAt(in[1], row));
               }));
}

constexpr Function kFunctions[] = {
    {"concat", "x, [next], ...", Concat},
    {"concat_ws", "x, y, [next], ...", ConcatWithSeparator},
    {"substr", "x, y, [z]", Substring},
    {"substring", "x, y, [z]", Substring},
    {"length", "x", Length},
    {"trim", "x", TrimBlanks<true, true>},
    {"ltrim", "x", TrimBlanks<true, false>},
    {"rtrim", "x", TrimBlanks<false, true>},
    {"upper", "x", ChangeCase<true>},
    {"ucase", "x", ChangeCase<true>},
    {"lower", "x", ChangeCase<false>},
    {"lcase", "x", ChangeCase<false>},
    {"reverse", "x", Reverse},
    {"lpad", "x, y, z", Pad<true>},
    {"rpad", "x, y, z", Pad<false>},
    {"repeat", "x, y", RepeatText},
    {"hex", "x", Hex},
    {"unhex", "x", Unhex},
    {"like", "x, y", Like},
};

}  // namespace

std::span<const Function> StringFunctions() { return kFunctions; }

}  // namespace forager::engine
