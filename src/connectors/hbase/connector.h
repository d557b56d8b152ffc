#pragma once

#include <memory>

#include "connectors/connector.h"

namespace forager::connectors {

std::unique_ptr<Connector> MakeHBaseConnector(const Context& context);

}  // namespace forager::connectors
