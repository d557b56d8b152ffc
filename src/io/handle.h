#pragma once

#include <memory>

namespace forager::io {

template <auto kFree>
struct FreeWith {
  void operator()(auto* object) const { kFree(object); }
};

// Owns an object of a C library.
template <typename T, auto kFree>
using Handle = std::unique_ptr<T, FreeWith<kFree>>;

}  // namespace forager::io
