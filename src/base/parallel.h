#pragma once

#include <cstddef>
#include <functional>

namespace forager {

// Calls `work` with each index below `count`, starting them in order, on at most `threads` threads with the caller's.
// After a failure no more are started. Once those under way have ended, the failure of the lowest index is rethrown, so
// that the same input gives the same error on every run. Cancelled is rethrown only if nothing else failed.
void ParallelFor(size_t count, size_t threads, const std::function<void(size_t index)>& work);

}  // namespace forager
