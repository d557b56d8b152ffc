#pragma once

#include <chrono>
#include <cstdint>
#include <mutex>
#include <string>

#include "base/settings.h"

namespace forager {

// Keeps all threads together under the settings PREFIX.rate, in rows a second, and PREFIX.byte.rate.
class RateCap {
 public:
  RateCap(const Settings& settings, const std::string& prefix);

  bool CountsBytes() const { return bytes_per_second_ > 0; }

  // Small batches keep the load even within each second.
  size_t BatchRows(size_t most) const;

  void WaitFor(size_t rows, size_t bytes);

 private:
  using Clock = std::chrono::steady_clock;

  int64_t rows_per_second_;
  int64_t bytes_per_second_;
  std::mutex mutex_;
  Clock::time_point next_;  // when what was admitted so far is paid for
};

}  // namespace forager
