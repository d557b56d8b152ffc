#include "base/parallel.h"

#include <algorithm>
#include <atomic>
#include <exception>
#include <mutex>
#include <thread>
#include <vector>

#include "base/cancel.h"
#include "base/error.h"

namespace forager {

void ParallelFor(size_t count, size_t threads, const std::function<void(size_t index)>& work) {
  std::atomic<size_t> next = 0;
  std::mutex mutex;
  std::exception_ptr failure;
  size_t failure_rank = 0;

  const auto record_failure = [&](size_t rank) {
    next = count;
    const std::lock_guard lock(mutex);
    if (failure && failure_rank <= rank) return;
    failure = std::current_exception();
    failure_rank = rank;
  };
  const auto run = [&] {
    for (size_t index = next++; index < count; index = next++) {
      try {
        CheckCancelled();
        work(index);
      } catch (const Cancelled&) {
        record_failure(count);
      } catch (...) {
        record_failure(index);
      }
    }
  };

  {
    std::vector<std::jthread> others;
    for (size_t i = 1; i < std::min(threads, count); ++i) others.emplace_back(run);
    run();
  }
  if (failure) std::rethrow_exception(failure);
}

}  // namespace forager
