// The errors of the binary formats: a file that is damaged, or of another format than its table's.
#pragma once

#include <cstdint>
#include <string_view>
#include <utility>

#include "io/file_system.h"

namespace forager::formats {

// Rethrows the exception being handled as an Error that names the file, `part` ("stripe") and its offset.
[[noreturn]] void RethrowAt(std::string_view path, std::string_view part, uint64_t offset);

// Runs `action`, which reads the part of a file at `offset`. The action may move `offset` as it goes.
template <typename Action>
decltype(auto) Reading(std::string_view path, std::string_view part, const uint64_t& offset, Action&& action) {
  try {
    return std::forward<Action>(action)();
  } catch (...) {
    RethrowAt(path, part, offset);
  }
}

// Says what the file is, if not `expected` ("an ORC file").
[[noreturn]] void FailOtherFormat(io::FileSystem& files, const io::FileStatus& file, std::string_view expected);

}  // namespace forager::formats
