#include "base/retry.h"

#include <algorithm>

#include "base/cancel.h"

namespace forager {

void Backoff::Wait(const Transient& failure) {
  constexpr Duration kShortestPause(10);
  constexpr Duration kLongestPause(2000);
  const auto waited = std::chrono::duration_cast<Duration>(std::chrono::steady_clock::now() - start_);
  const Duration left = std::min(patience_, failure.Patience()) - waited;
  if (left.count() <= 0) Fail("{} (tried for {:.1f} s)", failure.what(), std::chrono::duration<double>(waited).count());
  Pause(std::min(left, std::clamp(waited / 4, kShortestPause, kLongestPause)));
}

}  // namespace forager
