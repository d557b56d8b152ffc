#pragma once

#include <string>
#include <variant>
#include <vector>

#include "base/bytes.h"

namespace forager {

// A value of a primitive type, never NULL or NaN. Int128: BOOLEAN, integers, DATE, TIMESTAMP and DECIMAL (unscaled), as
// they are in memory. double: FLOAT and DOUBLE. std::string: the rest.
using Constant = std::variant<Int128, double, std::string>;

// A condition that every wanted row meets. It is a hint: a reader may use any part of it to skip rows that fail, and
// the engine filters again. There is no NOT, so any part can be taken as true.
struct Predicate {
  enum class Kind {
    kAnd,  // of no operands: true
    kOr,   // of no operands: false. IN is an OR of kEqual
    kEqual,
    kLess,
    kLessOrEqual,
    kGreater,
    kGreaterOrEqual,
    kStartsWith,
    kIsNull,
    kIsNotNull,
  };

  Kind kind = Kind::kAnd;
  std::vector<Predicate> operands;  // kAnd and kOr

  size_t column = 0;           // among the table's columns
  std::vector<size_t> fields;  // the path from a STRUCT column down to a primitive field
  Constant value;              // of exactly that column's or field's type, and within its range

  bool IsTrue() const { return kind == Kind::kAnd && operands.empty(); }
};

}  // namespace forager
