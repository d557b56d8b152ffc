// Reading by a pattern as SimpleDateFormat does.
#include <utf8proc.h>

#include <algorithm>
#include <cmath>

#include "base/text.h"
#include "types/date_pattern_parts.h"
#include "types/java_zones.h"
#include "types/lenient_fields.h"
#include "types/text_cursor.h"

namespace forager {
namespace {

using namespace date_parts;
using Field = LenientFields::Field;

// Takes a digit of any script, such as a full-width one; -1 if there is none. Unicode lists each script's ten in a row.
int TakeDigit(std::string_view& text) {
  if (text.empty()) return -1;
  utf8proc_int32_t code = static_cast<uint8_t>(text[0]);
  const auto size =
      code < 0x80 ? 1 : utf8proc_iterate(reinterpret_cast<const uint8_t*>(text.data()), std::ssize(text), &code);
  if (size < 1 || size > 3 || utf8proc_category(code) != UTF8PROC_CATEGORY_ND) return -1;
  int digit = 0;
  while (utf8proc_category(code - digit - 1) == UTF8PROC_CATEGORY_ND) ++digit;
  text.remove_prefix(size);
  return digit % 10;
}

std::optional<long double> TakeDigits(std::string_view& text) {
  std::optional<long double> number;  // holds any 64 bits exactly
  for (int digit = TakeDigit(text); digit >= 0; digit = TakeDigit(text)) number = number.value_or(0) * 10 + digit;
  return number;
}

std::optional<long double> TakeSigned(std::string_view& text) {
  TextCursor in{text};
  const int sign = in.Take('-') ? -1 : 1;
  const std::optional<long double> number = TakeDigits(in.rest);
  if (!number) return std::nullopt;
  text = in.rest;
  return sign * *number;
}

// As DecimalFormat reads a whole number, with perhaps an exponent, and as Java then narrows it.
[[gnu::cold]] std::optional<int32_t> TakeAnyNumber(std::string_view& text) {
  std::optional<long double> number = TakeSigned(text);
  if (!number) return std::nullopt;
  if (TextCursor in{text}; in.Take('E')) {
    if (const std::optional<long double> exponent = TakeSigned(in.rest)) {
      const long double scale = std::pow(10.0L, std::min(std::abs(*exponent), 400.0L));
      number = *exponent < 0 ? *number / scale : *number * scale;
      text = in.rest;
    }
  }
  if (std::abs(*number) >= 0x1p63L) return *number < 0 ? INT32_MIN : INT32_MAX;
  return static_cast<int32_t>(static_cast<int64_t>(*number));
}

std::optional<int32_t> TakeNumber(std::string_view& text) {
  TextCursor in{text};
  int64_t number = 0;
  if (!in.TakeNumber(18, number)) return TakeAnyNumber(text);
  const bool may_go_on =
      !in.rest.empty() && (TextCursor::IsDigit(in.rest[0]) || in.rest[0] == 'E' || (in.rest[0] & 0x80) != 0);
  if (may_go_on && (in.rest[0] & 0xFC) != 0xE4)
    return TakeAnyNumber(text);  // Most Chinese letters start with E4 to E7.
  text = in.rest;
  return static_cast<int32_t>(number);
}

// A sign, and HH, HHmm or HH:mm for a `width` of 1, 2 or 3.
std::optional<int> TakeOffset(TextCursor& in, int width, bool one_digit_will_do = false) {
  const int sign = in.Take('+') ? 1 : in.Take('-') ? -1 : 0;
  const auto take = [&](size_t least_digits, int64_t most, int64_t& number) {
    const size_t before = in.rest.size();
    return in.TakeNumber(2, number) && before - in.rest.size() >= least_digits && number <= most;
  };
  int64_t hours = 0, minutes = 0;
  if (sign == 0 || !take(one_digit_will_do ? 1 : 2, 23, hours)) return std::nullopt;
  if ((width == 3 && !in.Take(':')) || (width > 1 && !take(2, 59, minutes))) return std::nullopt;
  return static_cast<int>(sign * (hours * 60 + minutes) * 60);
}

bool StartsWithSign(std::string_view text) { return text.starts_with('+') || text.starts_with('-'); }

class Reader {
 public:
  explicit Reader(std::string_view text) : in_{text}, size_(text.size()) {}

  // Only its width tells where a number ends if another field `abuts` it.
  [[gnu::always_inline]] bool Read(const Part& part, bool abuts) {
    if (part.letter == 0) return in_.Take(part.literal);
    size_t blanks = 0;
    while (blanks < in_.rest.size() && (in_.rest[blanks] == ' ' || in_.rest[blanks] == '\t')) ++blanks;
    if (blanks == in_.rest.size()) return false;
    if (IsOffset(part)) return ReadOffset(part, blanks);
    if (part.letter != 'L' && !NamesOf(part).empty()) return ReadName(part);

    const std::optional<std::string_view> room = abuts ? Room(part.width) : in_.rest;
    if (!room || blanks >= room->size()) return false;
    const std::string_view digits = room->substr(blanks);
    std::string_view rest = digits;
    const std::optional<int32_t> number = TakeNumber(rest);
    if (!number) return false;
    in_.rest.remove_prefix(room->size() - rest.size());
    SetNumber(part, *number, digits.substr(0, digits.size() - rest.size()));
    return true;
  }

  DatePattern::Parsed Finish() {
    int64_t millis = fields_.Millis();
    if (may_be_a_century_later_ && millis < CenturyStart() + int64_t{offset_.value_or(0)} * 1000) {
      fields_.AddCentury();
      millis = fields_.Millis();
    }
    return {Int128{millis} * kNanosPerMilli, offset_, size_ - in_.rest.size()};
  }

 private:
  // The next so many characters, if there are that many.
  std::optional<std::string_view> Room(size_t characters) const {
    const std::string_view bytes = in_.rest.substr(0, characters);
    if (std::ranges::none_of(bytes, [](char c) { return (c & 0x80) != 0; }))
      return bytes.size() == characters ? std::optional(bytes) : std::nullopt;
    const std::string_view cut = CutToLength(in_.rest, characters);
    return CountCodePoints(cut) == characters ? std::optional(cut) : std::nullopt;
  }

  bool ReadOffset(const Part& part, size_t blanks) {
    in_.rest.remove_prefix(blanks);
    if (part.letter == 'X') {
      offset_ = in_.Take('Z') ? 0 : TakeOffset(in_, part.width);
    } else if (StartsWithSign(in_.rest)) {
      offset_ = TakeOffset(in_, 2);
    } else if (blanks == 0 && EqualsIgnoreCase(in_.rest.substr(0, 3), "GMT")) {
      in_.rest.remove_prefix(3);
      offset_ = StartsWithSign(in_.rest) ? TakeOffset(in_, 3, /*one_digit_will_do=*/true) : 0;
    } else {
      offset_ = TakeClockName(in_.rest);
    }
    return offset_.has_value();
  }

  bool ReadName(const Part& part) {
    const std::optional<int> index = TakeName(in_.rest, NamesOf(part));
    if (!index) return false;
    if (part.letter == 'M') {
      fields_.Set(Field::kMonth, *index + 1);
    } else {
      fields_.Set(part.letter == 'E' ? Field::kWeekday : part.letter == 'a' ? Field::kHalf : Field::kEra, *index);
    }
    return true;
  }

  [[gnu::always_inline]] void SetNumber(const Part& part, int32_t number, std::string_view digits) {
    switch (part.letter) {
      case 'y':
        return fields_.Set(Field::kYear, part.width <= 2 ? ShortYear(number, digits) : number);
      case 'Y':
        return fields_.Set(Field::kWeekYear, part.width <= 2 ? ShortYear(number, digits) : number);
      case 'M':
        return fields_.Set(Field::kMonth, number);
      case 'L':  // Java 8 reads it from 0.
        return fields_.Set(Field::kMonth, static_cast<int32_t>(int64_t{number} + 1));
      case 'd':
        return fields_.Set(Field::kDayOfMonth, number);
      case 'D':
        return fields_.Set(Field::kDayOfYear, number);
      case 'w':
        return fields_.Set(Field::kWeekOfYear, number);
      case 'W':
        return fields_.Set(Field::kWeekOfMonth, number);
      case 'F':
        return fields_.Set(Field::kWeekdayCount, number);
      case 'u':  // Outside 1 to 7 it counts from Sunday as 1.
        return fields_.Set(Field::kWeekday,
                           number >= 1 && number <= 7 ? number % 7 : static_cast<int32_t>(int64_t{number} - 1));
      case 'H':
      case 'k':
        return fields_.Set(Field::kHourOfDay, part.letter == 'k' && number == 24 ? 0 : number);
      case 'K':
      case 'h':
        return fields_.Set(Field::kHourOfHalf, part.letter == 'h' && number == 12 ? 0 : number);
      case 'm':
        return fields_.Set(Field::kMinute, number);
      default:
        return fields_.Set(part.letter == 's' ? Field::kSecond : Field::kMilli, number);
    }
  }

  int32_t ShortYear(int32_t number, std::string_view digits) {
    if (CountCodePoints(digits) != 2 || digits[0] == '-') return number;
    may_be_a_century_later_ = WidenYear((number + 99) % 100) > WidenYear(number);
    return WidenYear(number);
  }

  TextCursor in_;
  size_t size_;
  LenientFields fields_;
  std::optional<int> offset_;
  bool may_be_a_century_later_ = false;  // the year is the one in which the century of short years starts
};

}  // namespace

std::optional<DatePattern::Parsed> DatePattern::ParseLeniently(std::string_view text) const {
  Reader reader(text);
  for (size_t i = 0; i < parts_.size(); ++i) {
    if (!reader.Read(parts_[i], i + 1 < parts_.size() && parts_[i + 1].letter != 0)) return std::nullopt;
  }
  return reader.Finish();
}

}  // namespace forager
