#pragma once

#include "cli/interpreter.h"

namespace forager::cli {

// Runs what the user types, until EXIT or Ctrl-D. Failures are told and passed over. Throws Cancelled after a SIGTERM
// or SIGHUP.
void RunShell(Interpreter& interpreter, StandardConsole& console, Report& report);

}  // namespace forager::cli
