// Printing by a pattern.
#include <algorithm>
#include <cstdlib>

#include "types/calendar.h"
#include "types/date_pattern_parts.h"
#include "types/split_nanos.h"

namespace forager {
namespace {

using namespace date_parts;

// Writes the fields of one time into a buffer that is large enough.
class Printer {
 public:
  Printer(char* to, Int128 nanos, int offset_seconds, bool exact)
      : to_(to), offset_(offset_seconds), exact_(exact), calendar_(exact ? Calendar::kGregorian : Calendar::kHybrid) {
    const auto [days, time] = SplitNanos(nanos, kNanosPerDay);
    days_ = days;
    date_ = ToCivil(days, calendar_);
    seconds_ = static_cast<int>(time / kNanosPerSecond);
    nanos_ = static_cast<int>(time % kNanosPerSecond);
  }

  char* End() const { return to_; }

  [[gnu::always_inline]] void Put(const Part& part) {
    switch (part.letter) {
      case 0:
        return Text(part.literal);
      case 'y':
        return Year(date_.YearOfEra(), part);
      case 'M':
      case 'L':
        return part.width >= 3 ? Name(date_.month - 1, part) : Number(date_.month, part.width);
      case 'd':
        return Number(date_.day, part.width);
      case 'H':
        return Number(seconds_ / 3600, part.width);
      case 'm':
        return Number(seconds_ / 60 % 60, part.width);
      case 's':
        return Number(seconds_ % 60, part.width);
      default:
        return PutRare(part);
    }
  }

 private:
  void PutRare(const Part& part) {
    switch (part.letter) {
      case 'G':
        return Name(date_.year > 0 ? 1 : 0, part);
      case 'E':
        return Name(Weekday(days_), part);
      case 'a':
        return Name(seconds_ / 3600 / 12, part);
      case 'Y':
        return Year(WeekYear(), part);
      case 'S':
        return exact_ ? Fraction(part.width) : Number(nanos_ / kNanosPerMilli, part.width);
      default:
        return IsOffset(part) ? Offset(part) : Number(Count(part.letter), part.width);
    }
  }

  int64_t Count(char letter) const {
    const int hour = seconds_ / 3600;
    switch (letter) {
      case 'D':
        return days_ - ToDays(date_.year, 1, 1, calendar_) + 1;
      case 'w':
        return WeekNumber(Saturday(), ToDays(WeekYear(), 1, 1, calendar_));
      case 'W':
        return WeekNumber(Saturday(), ToDays(date_.year, date_.month, 1, calendar_));
      case 'F':
        return WeekNumber(days_, ToDays(date_.year, date_.month, 1, calendar_));
      case 'u':
        return (Weekday(days_) + 6) % 7 + 1;
      case 'k':
        return (hour + 23) % 24 + 1;
      case 'K':
        return hour % 12;
      default:
        return (hour + 11) % 12 + 1;
    }
  }

  int64_t Saturday() const { return WeekdayOnOrBefore(days_, kSunday) + 6; }
  int64_t WeekYear() const { return ToCivil(Saturday(), calendar_).year; }

  void Text(std::string_view text) {
    for (const char c : text) *to_++ = c;
  }

  [[gnu::always_inline]] void Number(uint64_t number, int width) {
    if (width == 2 && number < 100) return TwoDigits(number);
    if (width == 4 && number < 10'000) {
      TwoDigits(number / 100);
      return TwoDigits(number % 100);
    }
    AnyNumber(number, width);
  }

  void TwoDigits(unsigned number) {
    to_[0] = static_cast<char>('0' + number / 10);
    to_[1] = static_cast<char>('0' + number % 10);
    to_ += 2;
  }

  void AnyNumber(uint64_t number, int width) {
    char* start = to_;
    for (; number > 0 || to_ - start < width; number /= 10) *to_++ = static_cast<char>('0' + number % 10);
    std::reverse(start, to_);
  }

  void Year(int64_t year, const Part& part) {
    if (year < 0) Text("-");
    Number(part.width == 2 ? std::abs(year) % 100 : std::abs(year), part.width);
  }

  void Name(int index, const Part& part) {
    Text(NamesOf(part)[index].substr(0, part.width >= 4 ? std::string_view::npos : 3));
  }

  void Fraction(int width) {
    char* start = to_;
    Number(nanos_, 9);
    while (to_ - start < width) Text("0");
    to_ = start + width;
  }

  void Offset(const Part& part) {
    if (offset_ == 0 && part.letter == 'X') return Text("Z");
    if (offset_ == 0 && part.letter == 'z')
      return Text(part.width >= 4 && !exact_ ? "Coordinated Universal Time" : "UTC");
    if (part.letter == 'z') Text("GMT");
    Text(offset_ < 0 ? "-" : "+");
    Number(std::abs(offset_) / 3600, 2);
    if (part.letter == 'z' || (part.letter == 'X' && part.width >= 3)) Text(":");
    if (part.letter != 'X' || part.width > 1) Number(std::abs(offset_) / 60 % 60, 2);
  }

  char* to_;
  int offset_;
  bool exact_;
  Calendar calendar_;
  int64_t days_;
  CivilDate date_;
  int seconds_;  // of the day
  int nanos_;    // of the second
};

}  // namespace

void DatePattern::Append(std::string& out, Int128 nanos, int offset_seconds) const {
  const size_t start = out.size();
  out.resize(start + most_bytes_);
  Printer printer(out.data() + start, nanos, offset_seconds, dialect_ == Dialect::kExact);
  for (const Part& part : parts_) printer.Put(part);
  out.resize(printer.End() - out.data());
}

}  // namespace forager
