#pragma once

#include <cstddef>
#include <string>

namespace forager::cli {

// beeline takes this as a property of its JVM. It is true unless set.
constexpr const char* kNoQuotingSetting = "system:disable.quoting.for.sv";

// beeline's options for output.
struct BeelineStyle {
  enum class Format { kTable, kVertical, kSeparated, kSingleQuoted };

  Format format = Format::kTable;
  std::string separator;
  bool show_header = true;
  bool null_as_empty = false;
  bool escape_line_ends = false;
  bool quotes = false;  // around those values of kSeparated that need them
  size_t header_interval = 100;
  size_t widest_column = 50;
};

}  // namespace forager::cli
