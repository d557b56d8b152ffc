#include "base/rate_cap.h"

#include <algorithm>

#include "base/cancel.h"
#include "base/error.h"

namespace forager {
namespace {

int64_t ReadRate(const Settings& settings, const std::string& name) {
  const int64_t rate = settings.GetInt(name, 0);
  if (rate < 0) Fail("{} is {}; set it to a number a second, or to 0 for no cap", name, rate);
  return rate;
}

double Seconds(size_t count, int64_t rate) {
  return rate == 0 ? 0 : static_cast<double>(count) / static_cast<double>(rate);
}

}  // namespace

RateCap::RateCap(const Settings& settings, const std::string& prefix)
    : rows_per_second_(ReadRate(settings, prefix + ".rate")),
      bytes_per_second_(ReadRate(settings, prefix + ".byte.rate")) {}

size_t RateCap::BatchRows(size_t most) const {
  return rows_per_second_ == 0 ? most : std::clamp<size_t>(rows_per_second_ / 10, 1, most);
}

void RateCap::WaitFor(size_t rows, size_t bytes) {
  const std::chrono::duration<double> cost(
      std::max(Seconds(rows, rows_per_second_), Seconds(bytes, bytes_per_second_)));
  if (cost.count() == 0) return;
  const Clock::time_point now = Clock::now();
  std::unique_lock lock(mutex_);
  next_ = std::max(next_, now) + std::chrono::ceil<Clock::duration>(cost);
  const auto wait = std::chrono::ceil<std::chrono::milliseconds>(next_ - now);
  lock.unlock();
  Pause(wait);
}

}  // namespace forager
