// The checks of each service. One that depends on a check that failed is left out.
#pragma once

#include <span>
#include <string>

#include "base/settings.h"
#include "cli/doctor/findings.h"

namespace forager::cli::doctor {

Findings CheckHdfs(const Settings& settings);

// The folder in which bulk loads keep their files.
Findings CheckStaging(const Settings& settings);

// With its registry, and the user's rights on `tables`.
Findings CheckHBase(const Settings& settings, std::span<const std::string> tables);

Findings CheckMetastore(const Settings& settings);

}  // namespace forager::cli::doctor
