// forager doctor
#pragma once

#include <span>
#include <string>

#include "base/settings.h"

namespace forager::cli::doctor {

// Checks every service that the site files and `overrides` name, and prints a line for each check. Returns false if
// any failed.
bool Run(const Settings& overrides, std::span<const std::string> hbase_tables);

}  // namespace forager::cli::doctor
