#pragma once

#include "base/settings.h"

namespace forager::connectors {

// Those of a table's properties that say how to reach its HBase or HDFS. For that table they override the run's.
Settings ConnectionSettings(const Settings& properties);

// The run's settings, with those over them.
Settings WithConnection(Settings run, const Settings& connection);

}  // namespace forager::connectors
