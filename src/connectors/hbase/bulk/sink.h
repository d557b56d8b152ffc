// The bulk load: rows are sorted into HFiles in a staging folder, and only then handed to HBase.
#pragma once

#include <memory>

#include "connectors/connector.h"
#include "hbase/client/cluster.h"

namespace forager::connectors {

// Whether a write is one for the bulk sink: it has the USE_BULKLOAD hint, it creates its table, or
// hive.hbase.generatehfiles asks for files alone.
bool WantsBulkSink(const Settings& settings, const WriteRequest& request);

// `context` and `cluster` outlive the sink.
std::unique_ptr<Sink> OpenBulkSink(const Context& context, hbase::Cluster& cluster, const Table& table,
                                   const WriteRequest& request);

}  // namespace forager::connectors
