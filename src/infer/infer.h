// `forager infer`: a table's definition, from a sample of its data.
#pragma once

#include <string>

#include "types/table.h"

namespace forager::infer {

struct Request {
  std::string source;      // mongodb://..., hbase:TABLE, or the path of a dump
  std::string collection;  // of a dump that holds several
  std::string table;       // the name to give it; by default the source's
  uint64_t sample = 10'000;
};

// The text of CREATE EXTERNAL TABLE, with a comment on the sample.
std::string InferDefinition(const Request& request, const Settings& settings);

// These return how many documents or rows they saw.
uint64_t InferFromDump(const Request& request, const Settings& settings, Table& table);
uint64_t InferFromCollection(const Request& request, const Settings& settings, Table& table);
uint64_t InferFromHBase(const Request& request, const Settings& settings, Table& table);

}  // namespace forager::infer
