#include "base/cancel.h"

#include <algorithm>
#include <atomic>
#include <exception>
#include <thread>

#include "base/error.h"

namespace forager {
namespace {

std::atomic<bool> cancel_requested = false;

}  // namespace

void RequestCancel() { cancel_requested = true; }

void CheckCancelled() {
  if (cancel_requested && std::uncaught_exceptions() == 0) throw Cancelled();
}

void Pause(std::chrono::milliseconds time) {
  constexpr std::chrono::milliseconds kSlice(50);
  for (; time.count() > 0; time -= kSlice) {
    CheckCancelled();
    std::this_thread::sleep_for(std::min(time, kSlice));
  }
}

}  // namespace forager
