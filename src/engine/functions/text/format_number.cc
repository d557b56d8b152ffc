// Numbers as Java's DecimalFormat writes them in English.
#include "base/text.h"
#include "engine/functions/coercion.h"
#include "engine/functions/text/binding.h"
#include "engine/functions/text/characters.h"
#include "engine/functions/text/digits.h"
#include "formats/encodings/printed.h"
#include "types/scalars.h"

namespace forager::engine {
namespace {

using enum TypeKind;

// Java stops here for all but a DECIMAL.
constexpr int kMostDecimals = 340;

struct Affixes {
  std::string prefix;
  std::string suffix;

  bool operator==(const Affixes&) const = default;
};

struct NumberFormat {
  Affixes positive;
  Affixes negative = {"-"};
  int shift = 0;  // 2 for a percentage, and 3 for per mille
  int least_whole = 1;
  int most_whole = 1;  // counts only with an exponent
  int group_size = 3;
  int least_decimals = 0;
  int most_decimals = 0;
  int exponent_digits = 0;
  bool always_has_point = false;

  // As in ##0.0E0, whose exponent is a multiple of 3.
  bool HasExponentSteps() const { return most_whole > 1 && most_whole > least_whole; }
};

// prefix #,##0.00#E0 suffix, and perhaps after a semicolon the same for negative numbers, of which only the affixes
// count.
class FormatReader {
 public:
  explicit FormatReader(std::string_view pattern) : pattern_(pattern), rest_(pattern) {}

  NumberFormat Read() {
    if (pattern_.empty()) Refuse("is empty");
    NumberFormat format;
    format.positive.prefix = Affix(format.shift);
    const size_t start = rest_.size();
    ReadNumber(format);
    const size_t number_size = start - rest_.size();
    format.positive.suffix = Affix(format.shift);
    format.negative = {"-" + format.positive.prefix, format.positive.suffix};
    if (Take(";") > 0 && !rest_.empty()) {
      if (Affixes negative = NegativeAffixes(number_size); negative != format.positive)
        format.negative = std::move(negative);
    }
    if (!rest_.empty()) Refuse("has " + Quote(rest_.substr(0, 1)) + " out of place; put plain text in single quotes");
    return format;
  }

 private:
  [[noreturn]] void Refuse(std::string_view problem) const {
    Fail("the pattern {} of format_number {}", Quote(pattern_), problem);
  }

  int Take(std::string_view signs) {
    const size_t count = std::min(rest_.find_first_not_of(signs), rest_.size());
    rest_.remove_prefix(count);
    return static_cast<int>(count);
  }

  std::string Affix(int& shift) {
    std::string affix;
    for (bool quoted = false; !rest_.empty() && (quoted || !IsOneOf(rest_.front(), U"#0,.;"));) {
      const Character character = TakeCharacter(rest_);
      if (character.code == '\'') {
        if (!rest_.starts_with('\'')) {
          quoted = !quoted;
          continue;
        }
        rest_.remove_prefix(1);
      }
      if (!quoted && character.code == U'¤') Refuse("has ¤, which depends on the machine; write the currency itself");
      if (!quoted && IsOneOf(character.code, U"%‰")) shift = character.code == '%' ? 2 : 3;
      affix += character.bytes;
    }
    return affix;
  }

  // Java 8 skips as many characters as the first number had, so '0.0;(0)' loses its closing parenthesis.
  Affixes NegativeAffixes(size_t number_size) {
    int ignored_shift = 0;
    Affixes affixes = {Affix(ignored_shift)};
    for (; number_size > 0 && !rest_.empty(); --number_size) TakeCharacter(rest_);
    affixes.suffix = Affix(ignored_shift);
    if (!rest_.starts_with(';')) rest_ = "";
    return affixes;
  }

  void ReadNumber(NumberFormat& format) {
    const std::string_view start = rest_;
    const std::string_view whole = start.substr(0, Take("#0,"));
    const size_t comma = whole.rfind(',');
    format.group_size = comma == std::string_view::npos ? 0 : whole.size() - comma - 1;
    format.least_whole = std::ranges::count(whole, '0');
    format.most_whole = whole.size() - std::ranges::count(whole, ',');
    const bool has_point = Take(".") > 0;
    format.least_decimals = Take("0");
    format.most_decimals = format.least_decimals + Take("#");
    format.always_has_point = has_point && format.most_decimals == 0;
    // With a point and no 0, the # next to the point counts as one.
    if (has_point && format.least_whole + format.least_decimals == 0)
      (format.most_whole > 0 ? format.least_whole : format.least_decimals) = 1;
    if (Take("E") == 0) return;
    format.exponent_digits = Take("0");
    if (format.exponent_digits == 0) Refuse("has no 0 after its E");
  }

  std::string_view pattern_;
  std::string_view rest_;
};

// Moves the point, and gives the exponent that makes up for it.
int TakeExponent(BigDecimal& number, const NumberFormat& format) {
  if (number.digits.empty()) return 0;
  const int whole = CountWholeDigits(number);
  const int exponent = format.HasExponentSteps() ? FloorDivide(whole - 1, format.most_whole) * format.most_whole
                                                 : whole - format.least_whole;
  number.scale += exponent;
  return exponent;
}

void AppendScientific(std::string& out, BigDecimal& number, const NumberFormat& format) {
  const int exponent = TakeExponent(number, format);
  const size_t start = out.size();
  AppendWholeDigits(out, number, format.HasExponentSteps() ? 1 : format.least_whole, 0);
  const int whole = out.size() - start;
  AppendFractionDigits(out += '.', number, std::max(format.least_whole + format.least_decimals - whole, 0));
  if (out.ends_with('.') && !format.always_has_point) out.pop_back();
  fmt::format_to(std::back_inserter(out), "E{}{:0{}}", exponent < 0 ? "-" : "", std::abs(exponent),
                 format.exponent_digits);
}

void AppendPlain(std::string& out, const BigDecimal& number, const NumberFormat& format) {
  const bool is_empty = number.digits.empty() && format.least_decimals == 0;
  AppendWholeDigits(out, number, std::max(format.least_whole, is_empty ? 1 : 0), format.group_size);
  AppendFractionDigits(out += '.', number, format.least_decimals);
  if (out.ends_with('.') && !format.always_has_point) out.pop_back();
}

int ScaleFor(const BigDecimal& number, const NumberFormat& format) {
  return format.most_decimals + (format.exponent_digits > 0 ? format.most_whole - CountWholeDigits(number) : 0);
}

// What looks like a tie in the shortest digits is decided by the binary value. But Java takes a whole number for a
// little more than it is, and the 5 of a 5.0E-4 for exact.
BigDecimal DigitsToRound(double value, const NumberFormat& format) {
  const BigDecimal number = ShortestDigits(value);
  const size_t last = number.digits.find_last_not_of('0');
  const bool is_tie = last != std::string::npos && number.digits[last] == '5' &&
                      static_cast<int>(last) == CountWholeDigits(number) + ScaleFor(number, format);
  if (is_tie && value == std::trunc(value)) return {.digits = number.digits + "1", .scale = number.scale + 1};
  return is_tie && (last > 0 || std::abs(value) >= 1e-3) ? *BigDecimal::Parse(fmt::format("{:.50e}", value)) : number;
}

void AppendFormatted(std::string& out, Vector& values, size_t row, const Type& type, const NumberFormat& format) {
  const double real = type.IsFloating() ? LoadFloating(values, row) * static_cast<double>(PowerOfTen(format.shift)) : 0;
  if (std::isnan(real)) return AppendCodePoint(out, kReplacementCharacter);
  BigDecimal number;
  if (!type.IsFloating()) {
    formats::AppendPrimitive(out, values, row, type);
    number = *BigDecimal::Parse(out);
    number.scale -= format.shift;
  } else if (std::isfinite(real)) {
    number = DigitsToRound(real, format);
  }
  const Affixes& affixes = number.negative || std::signbit(real) ? format.negative : format.positive;
  RoundDigits(number, ScaleFor(number, format), Ties::kToEven);
  out = affixes.prefix;
  if (std::isinf(real)) {
    out += "∞";
  } else {
    format.exponent_digits > 0 ? AppendScientific(out, number, format) : AppendPlain(out, number, format);
  }
  out += affixes.suffix;
}

Scalar FormatNumber(Call& call) {
  Scalar& number = call.arguments[0];
  if (!number.type.IsNumeric()) number = Cast(std::move(number), {kDouble});
  const Type type = number.type;
  if (call.arguments[1].type.IsText() && !call.arguments[1].IsNull()) {
    return ApplyToFirst(
        call, {kString},
        Writing([type, format = FormatReader(ConstantText(call, 1)).Read()](Vectors in, size_t row, std::string& text) {
          AppendFormatted(text, in[0], row, type, format);
        }));
  }
  call.arguments[1] = Cast(std::move(call.arguments[1]), {kInt});
  return Apply(call.name, {kString}, std::move(call.arguments), [type](Vectors in, size_t count, Vector& out) {
    NumberFormat format;
    Writing([&](Vectors, size_t row, std::string& text) {
      int32_t decimals = IntAt(in[1], row);
      if (decimals < 0) Fail("format_number takes 0 or more decimals, not {}", decimals);
      if (type.kind != kDecimal) decimals = std::min(decimals, kMostDecimals);
      CheckTextSize("format_number", decimals);
      format.least_decimals = format.most_decimals = decimals;
      AppendFormatted(text, in[0], row, type, format);
    })(in, count, out);
  });
}

constexpr Function kFunctions[] = {{"format_number", "number, decimals_or_pattern", FormatNumber}};

}  // namespace

std::span<const Function> NumberFormatFunctions() { return kFunctions; }

}  // namespace forager::engine
