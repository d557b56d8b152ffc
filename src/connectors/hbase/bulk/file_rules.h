#pragma once

#include <map>
#include <string>

#include "base/context.h"
#include "connectors/hbase/mapping.h"
#include "hbase/hfile/writer.h"

namespace forager::connectors {

// How a table's files are to be written.
struct FileRules {
  std::map<std::string, hbase::hfile::Options, std::less<>> families;
  uint64_t largest_file = 0;
};

// Follows `schema` for the mapped families, which it has.
FileRules RulesFor(const Mapping& mapping, const hbase::Schema& schema, const Context& context);

}  // namespace forager::connectors
