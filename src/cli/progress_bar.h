#pragma once

#include <cstdint>
#include <string_view>

namespace forager::cli {

// One line on standard error that is drawn over and over.
class ProgressBar {
 public:
  // Whether standard error is a terminal that can erase a line.
  static bool IsPossible();

  void Draw(std::string_view step, double done, uint64_t rows_read);
  void Erase();

 private:
  bool drawn_ = false;
};

}  // namespace forager::cli
