#include "formats/damage.h"

#include <algorithm>

#include "base/error.h"
#include "base/text.h"
#include "formats/sniff.h"

namespace forager::formats {

void RethrowAt(std::string_view path, std::string_view part, uint64_t offset) {
  try {
    throw;
  } catch (const Cancelled&) {
    throw;
  } catch (const std::exception& error) {
    std::string_view reason = Trim(error.what());
    if (reason.ends_with('.')) reason.remove_suffix(1);
    const bool has_advice = reason.find("; ") != std::string_view::npos;
    Fail("{}: cannot read the {} at byte {}: {}{}", path, part, offset, reason,
         has_advice ? "" : "; check that the file is complete and undamaged");
  }
}

void FailOtherFormat(io::FileSystem& files, const io::FileStatus& file, std::string_view expected) {
  const std::string head = files.ReadRange(file.path, 0, std::min<uint64_t>(file.size, kSniffBytes));
  if (const auto found = SniffFormat(head)) Fail("{} is not {}: it is {}", file.path, expected, *found);
  Fail("{} is not {}: at byte 0 it has {}; if that is text, declare the table STORED AS TEXTFILE", file.path, expected,
       Quote(head, 24));
}

}  // namespace forager::formats
