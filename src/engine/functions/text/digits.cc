#include "engine/functions/text/digits.h"

#include <algorithm>
#include <cmath>

#include "types/scalars.h"

namespace forager::engine {
namespace {

// The digit that counts 10 to the given power.
char DigitAt(const BigDecimal& number, int power) {
  const int place = CountWholeDigits(number) - 1 - power;
  return place >= 0 && place < std::ssize(number.digits) ? number.digits[place] : '0';
}

}  // namespace

BigDecimal ShortestDigits(double value) {
  thread_local std::string text;
  text.clear();
  AppendDouble(text, std::abs(value));
  return *BigDecimal::Parse(text);
}

void RoundDigits(BigDecimal& number, int scale, Ties ties) {
  if (number.scale <= scale) return;
  std::string& digits = number.digits;
  const size_t kept = std::max<ptrdiff_t>(std::ssize(digits) - (number.scale - scale), 0);
  const char first_dropped = DigitAt(number, -scale - 1);
  const bool is_tie = first_dropped == '5' && digits.find_last_not_of('0') == kept;
  const bool up = is_tie && ties == Ties::kToEven ? DigitAt(number, -scale) % 2 == 1 : first_dropped >= '5';
  digits.resize(kept);
  number.scale = scale;
  if (!up) return;
  auto digit = digits.rbegin();
  for (; digit != digits.rend() && *digit == '9'; ++digit) *digit = '0';
  if (digit == digits.rend()) {
    digits.insert(0, 1, '1');
  } else {
    ++*digit;
  }
}

void AppendWholeDigits(std::string& out, const BigDecimal& number, int least, int group_size) {
  for (int power = std::max(CountWholeDigits(number), least) - 1; power >= 0; --power) {
    out += DigitAt(number, power);
    if (group_size > 0 && power > 0 && power % group_size == 0) out += ',';
  }
}

void AppendFractionDigits(std::string& out, const BigDecimal& number, int least) {
  int count = std::max(number.scale, least);
  while (count > least && DigitAt(number, -count) == '0') --count;
  for (int place = 1; place <= count; ++place) out += DigitAt(number, -place);
}

}  // namespace forager::engine
