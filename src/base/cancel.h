// Interruption by the user. Work stops at its next check and unwinds, so that destructors remove what was staged.
#pragma once

#include <chrono>

namespace forager {

// Safe to call from a signal handler.
void RequestCancel();

// Lets new work run, once the cancelled work has ended.
void ForgetCancel();

// Throws Cancelled once a cancel has been requested, except while the stack unwinds: clean-up must be able to finish.
void CheckCancelled();

// Whether CheckCancelled() would throw.
bool IsCancelled();

// While one lives, a cancel waits for its thread: for a step whose effect would come all the same.
class Uninterrupted {
 public:
  Uninterrupted();
  Uninterrupted(const Uninterrupted&) = delete;
  Uninterrupted& operator=(const Uninterrupted&) = delete;
  ~Uninterrupted();
};

// Sleeps, but throws Cancelled within a moment of a request.
void Pause(std::chrono::milliseconds time);

}  // namespace forager
