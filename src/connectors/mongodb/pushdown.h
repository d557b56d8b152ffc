// What the server can leave out. It must never leave out a value that would be read, whatever its type or letter case.
#pragma once

#include <optional>
#include <span>

#include "connectors/mongodb/collection.h"
#include "formats/bson/layout.h"
#include "types/predicate.h"

namespace forager::connectors::mongodb {

// Matches at least the documents whose rows meet `predicate`. Nothing if that is all of them.
std::optional<Item> FilterFor(const formats::bson::Layout& layout, const Predicate& predicate, bool is_collated);

// Keeps _id and at least the top-level fields that `columns` read. `sample` tells what else there is to drop; if it
// shows nothing, there is no projection.
std::optional<Item> ProjectionFor(const formats::bson::Layout& layout, std::span<const size_t> columns,
                                  const std::vector<std::string>& sample);

}  // namespace forager::connectors::mongodb
