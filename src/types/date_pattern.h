// Java's date patterns, such as "yyyy-MM-dd'T'HH:mm:ss.SSSZ", in English.
//
//   y year (yy: two digits)   M, L month (MMM, MMMM: its name)   d day of the month   D day of the year
//   H 0-23   k 1-24   K 0-11   h 1-12   a AM or PM   m minute   s second   S see Dialect
//   E name of the weekday   u its number, from Monday as 1   G era   Z, X, z offset from UTC
//   Y, w, W, F week's year, week of the year, week of the month, weekday's count in the month; weeks start on Sunday
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/bytes.h"

namespace forager {

class DatePattern {
 public:
  enum class Dialect {
    // For stored values. The calendar is proleptic Gregorian, S is the fraction of the second, Y is read as y, and only
    // a real date is read.
    kExact,
    // That of Hive's functions. The calendar is Julian before 1582, S counts milliseconds, and a field that is out of
    // range runs on into the next.
    kSimpleDateFormat,
  };

  struct Parsed {
    Int128 nanos = 0;                   // the wall clock shown, from 1970-01-01 00:00
    std::optional<int> offset_seconds;  // east of UTC, if the text has one
    size_t size = 0;                    // of the text that the pattern took
  };

  // Throws an Error for a letter that is not listed above, or an unclosed quote.
  explicit DatePattern(std::string_view pattern, Dialect dialect = Dialect::kExact);

  // Reads the start of `text`. Fields that the pattern lacks are those of 1970-01-01 00:00. Nothing if the text does
  // not match.
  std::optional<Parsed> Parse(std::string_view text) const {
    return dialect_ == Dialect::kExact ? ParseExactly(text) : ParseLeniently(text);
  }

  void Append(std::string& out, Int128 nanos, int offset_seconds = 0) const;

  // A run of one letter, or else literal text.
  struct Part {
    char letter = 0;
    int width = 0;
    std::string literal;
  };

 private:
  std::optional<Parsed> ParseExactly(std::string_view text) const;
  std::optional<Parsed> ParseLeniently(std::string_view text) const;

  Dialect dialect_;
  std::vector<Part> parts_;
  size_t most_bytes_ = 0;  // that Append() writes
};

}  // namespace forager
