#include "base/error.h"

#include <cerrno>
#include <system_error>

namespace forager {

void FailWithErrno(std::string_view what) { Fail("{}: {}", what, std::generic_category().message(errno)); }

}  // namespace forager
