#pragma once

#include "connectors/connector.h"

namespace forager::connectors::mongodb {

// The fields by which INSERT OVERWRITE finds a document, with commas between them.
constexpr std::string_view kKeyProperty = "mongo.output.key";
// Whether it then replaces the whole document, and not just the mapped fields.
constexpr std::string_view kReplaceProperty = "mongo.output.replace";
// A filter of the documents to delete before any is written.
constexpr std::string_view kDeleteProperty = "mongo.output.delete.query";

std::unique_ptr<Sink> OpenSink(const Context& context, const Table& table, const WriteRequest& request);

}  // namespace forager::connectors::mongodb
