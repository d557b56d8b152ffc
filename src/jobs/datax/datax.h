// DataX's job files. Each plugin reads its own `parameter`.
#pragma once

#include "jobs/script.h"
#include "jobs/storage/files.h"

namespace forager::jobs::datax {

struct Substitution {
  std::string text;
  std::string unset;  // the first ${name} that has no value
};

// Puts the values in the places of ${name} and $name. Within a JSON string they stay text.
Substitution Substitute(std::string_view text, const Settings& defines);

void Translate(const Node& root, Translation& translation);

Source ReadHBase(const Node& side, Translation& translation);
Source ReadMongoDb(const Node& side, Translation& translation);
Source ReadTextFiles(const Node& side, Translation& translation);
Source ReadHdfs(const Node& side, Translation& translation);
Source ReadStream(const Node& side, int64_t channels, Translation& translation);

Target WriteHBase(const Node& side, Record record, Translation& translation);
Target WriteMongoDb(const Node& side, Record record, Translation& translation);
Target WriteTextFiles(const Node& side, Record record, Translation& translation);
Target WriteHdfs(const Node& side, Record record, Translation& translation);
Target WriteStream(const Node& side, Record record, Translation& translation);

// By defaultFS and hadoopConfig.
FilePlace HdfsOf(const Node& side, const Translation& translation);

// `text` as the column's type, by its `format` if that is a date. A DataX date has a time of day, and its double keeps
// the digits that it came with.
Field Typed(const Node& column, const Field& text, const Conversions& conversions);

// The column's `value`.
Field Constant(const Node& column, const Conversions& conversions);

}  // namespace forager::jobs::datax
