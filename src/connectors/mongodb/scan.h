#pragma once

#include "connectors/connector.h"

namespace forager::connectors::mongodb {

ScanPlan PlanScan(const Context& context, const Table& table, const ScanRequest& request);

}  // namespace forager::connectors::mongodb
