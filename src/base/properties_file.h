#pragma once

#include <string_view>

#include "base/settings.h"

namespace forager {

// The text of a Java .properties file, in UTF-8.
Settings ParsePropertiesFile(std::string_view text);

}  // namespace forager
