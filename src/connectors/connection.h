#pragma once

#include "base/settings.h"

namespace forager::connectors {

// Those of a table's properties that say how to reach its HBase or HDFS. For that table they override the run's.
// Others may have written a stored table, so only one that `is_private` to the run may say how to log in.
Settings ConnectionSettings(const Settings& properties, bool is_private = true);

// Throws an Error if a stored table's connection would protect a secured run in another way than its own settings ask.
void CheckProtection(const Settings& run, const Settings& connection);

// The run's settings, with those over them.
Settings WithConnection(Settings run, const Settings& connection);

}  // namespace forager::connectors
