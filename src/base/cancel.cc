#include "base/cancel.h"

#include <algorithm>
#include <atomic>
#include <exception>
#include <thread>

#include "base/error.h"

namespace forager {
namespace {

std::atomic<bool> cancel_requested = false;
thread_local int uninterrupted = 0;

}  // namespace

void RequestCancel() { cancel_requested = true; }
void ForgetCancel() { cancel_requested = false; }

bool IsCancelled() { return cancel_requested && std::uncaught_exceptions() == 0 && uninterrupted == 0; }

void CheckCancelled() {
  if (IsCancelled()) throw Cancelled();
}

Uninterrupted::Uninterrupted() { ++uninterrupted; }
Uninterrupted::~Uninterrupted() { --uninterrupted; }

void Pause(std::chrono::milliseconds time) {
  constexpr std::chrono::milliseconds kSlice(50);
  for (; time.count() > 0; time -= kSlice) {
    CheckCancelled();
    std::this_thread::sleep_for(std::min(time, kSlice));
  }
}

}  // namespace forager
