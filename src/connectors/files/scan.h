#pragma once

#include "connectors/connector.h"

namespace forager::connectors::files {

// Cuts the files of a table, as they are between two commits, into ranges of about forager.split.size bytes.
ScanPlan PlanFileScan(const Context& context, const Table& table, const ScanRequest& request);

}  // namespace forager::connectors::files
