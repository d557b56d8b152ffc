// Tables whose rows lie in files, in Hive's layout.
#pragma once

#include <memory>

#include "connectors/connector.h"
#include "connectors/files/disposal.h"

namespace forager::connectors {

std::unique_ptr<Connector> MakeFilesConnector(const Context& context, files::ListClaims claims = {});

}  // namespace forager::connectors
