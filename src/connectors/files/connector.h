#pragma once

#include <memory>

#include "connectors/connector.h"

namespace forager::connectors {

std::unique_ptr<Connector> MakeFilesConnector(const Context& context);

}  // namespace forager::connectors
