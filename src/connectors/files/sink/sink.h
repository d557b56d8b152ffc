#pragma once

#include "connectors/connector.h"
#include "connectors/files/disposal.h"

namespace forager::connectors::files {

// What the names of written files start with. An overwrite then replaces only such files.
constexpr std::string_view kFilePrefixProperty = "forager.file.prefix";

// Finds before the query runs what would otherwise stop the commit.
void CheckFolder(const Context& context, const Table& table, const WriteRequest& request, Guard& guard);

// A table with no name is the folder of INSERT OVERWRITE DIRECTORY. All arguments but `request` outlive the sink.
std::unique_ptr<Sink> OpenFileSink(const Context& context, const Table& table, const WriteRequest& request,
                                   Guard& guard);

}  // namespace forager::connectors::files
