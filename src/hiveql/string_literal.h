#pragma once

#include <string>
#include <string_view>

namespace forager::hiveql {

// The bytes that the text between a literal's quotes stands for, by Hive's rules:
//
//   \uXXXX              a UTF-16 unit; half of a pair alone gives ?
//   \000 to \177        that byte. There is no higher octal, and no \x
//   \0 \b \n \r \t \Z   NUL, backspace, line feed, carriage return, tab and 0x1A
//   \% \_               themselves with the backslash, for LIKE
//   \ and any other     that character
std::string DecodeStringLiteral(std::string_view inside);

}  // namespace forager::hiveql
