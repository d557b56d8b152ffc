// Interruption by the user. Work stops at its next check and unwinds, so that destructors remove what was staged.
#pragma once

#include <chrono>

namespace forager {

// Safe to call from a signal handler.
void RequestCancel();

// Throws Cancelled once a cancel has been requested, except while the stack unwinds: clean-up must be able to finish.
void CheckCancelled();

// Sleeps, but throws Cancelled within a moment of a request.
void Pause(std::chrono::milliseconds time);

}  // namespace forager
