#pragma once

#include <fmt/format.h>

#include <stdexcept>
#include <string_view>
#include <utility>

namespace forager {

// A failure that the user can act on. Its message says where, what was found and what to do, in lower case with no
// full stop. Any other exception that reaches the top is reported as a bug in forager.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// The run was interrupted, or another thread failed first. Not an Error, so that nothing retries or rewords it.
class Cancelled : public std::runtime_error {
 public:
  Cancelled() : std::runtime_error("interrupted") {}
};

template <typename... Args>
[[noreturn, gnu::cold, gnu::noinline]] void Fail(fmt::format_string<Args...> format, Args&&... args) {
  throw Error(fmt::format(format, std::forward<Args>(args)...));
}

// Runs `action`, and puts "where: " before the message of an Error that it throws.
template <typename Action>
decltype(auto) WithContext(std::string_view where, Action&& action) {
  try {
    return std::forward<Action>(action)();
  } catch (const Error& error) {
    Fail("{}: {}", where, error.what());
  }
}

// Throws an Error of `what` and the text for errno.
[[noreturn]] void FailWithErrno(std::string_view what);

}  // namespace forager
