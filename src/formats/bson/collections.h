// Which collection of a dump a table reads.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "io/file_system.h"

namespace forager::formats::bson {

constexpr std::string_view kNamespaceProperty = "bson.namespace";

struct Collection {
  enum class Kind { kPlain, kView, kTimeSeries };

  std::string name;  // "database.collection", or "oplog"
  Kind kind = Kind::kPlain;
};

// Whether it is a NAME.metadata.json.
bool IsMetadata(const io::FileStatus& file);

// By the text of a collection's metadata.
Collection::Kind KindOf(std::string_view metadata);

// The one that `wanted` names, with or without its database. If that is empty, the only one that is not MongoDB's own.
// Otherwise throws an Error that lists them, as it does for one whose documents are not its rows.
const Collection& ChooseCollection(std::string_view dump, std::span<const Collection> collections,
                                   const std::string& wanted);

// The files of one collection, if `found` is mongodump's folder or `wanted` is not empty. Otherwise all of `found`.
std::vector<io::FileStatus> ChooseFiles(io::FileSystem& files, const std::string& location,
                                        const std::vector<io::FileStatus>& found, const std::string& wanted);

}  // namespace forager::formats::bson
