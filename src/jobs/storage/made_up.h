// Rows that a job makes up, and rows that it drops.
#pragma once

#include "jobs/script.h"

namespace forager::jobs {

// The column that numbers the rows of MadeUpRows() from 0.
constexpr std::string_view kRowNumber = "n";

Definition MadeUpRows(int64_t count);

// Counts the records.
Target Nowhere(std::span<const Field> record);

// Expressions of random values, from `low` to `high` inclusive.
std::string RandomLong(int64_t low, int64_t high);
std::string RandomDouble(double low, double high);
// Hexadecimal digits, as many as that expression says.
std::string RandomText(const std::string& length);

}  // namespace forager::jobs
