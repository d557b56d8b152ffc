#pragma once

#include "cli/options.h"
#include "cli/report.h"

namespace forager::cli {

// Runs the scripts, the job or the shell that the options ask for. A failure is not thrown: it is told to the user, and
// is in the report.
Report Run(const Options& options);

}  // namespace forager::cli
