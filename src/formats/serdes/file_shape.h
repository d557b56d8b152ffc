#pragma once

#include <optional>
#include <string>
#include <vector>

#include "formats/serdes/dialect.h"
#include "types/table.h"

namespace forager::formats {

// What a file's first records say of those whose count of fields is not the table's.
//
// Unless the dialect forbids them, fewer fields are fine, as after ADD COLUMNS. More are fine if nearly all records
// have more, so that the table maps only the first; otherwise a delimiter has strayed into a value. Neither is fine if
// another dialect fits the file.
class FileShape {
 public:
  FileShape(const std::vector<std::string>& first_records, const std::vector<Column>& columns, const Dialect& dialect);

  // The words for BadValue::problem, if `record` is bad.
  std::optional<std::string> Problem(std::string_view record, size_t fields) const;

 private:
  size_t columns_;
  const Dialect& dialect_;
  bool wider_ = false;
  std::string other_dialect_;  // advice, if there is one that fits
};

}  // namespace forager::formats
