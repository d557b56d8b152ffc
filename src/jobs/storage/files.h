// A job's files, on local disk or HDFS.
#pragma once

#include "io/file_system.h"
#include "jobs/script.h"
#include "types/type.h"

namespace forager::jobs {

// Where a side's paths lead.
class FilePlace {
 public:
  // On local disk.
  explicit FilePlace(const Settings& run) : settings_(run), local_(true) {}
  // By fs.defaultFS. `properties` is an object of Hadoop's, or null.
  FilePlace(const Settings& run, const Node* properties, const Node* default_file_system, const Settings& login = {});

  // A table over the files and folders that `paths` match, with wildcards. A path that matches none is an Error.
  Definition Find(const Node& where, const std::vector<std::string>& paths) const;

  // A table that writes files named `name`__... into a folder. `mode` is DataX's writeMode.
  Target Write(const Node& folder, const Node& name, std::string_view mode) const;

  // The first line of such a table's text that has any, after its header.
  std::string FirstLine(const Definition& table, int64_t header_lines) const;

  // The columns that its first file records. `format` is a word of STORED AS.
  Type StoredRow(const Definition& table, std::string_view format) const;

 private:
  std::string Resolve(const Node& where, std::string_view path) const;
  io::FileStatus FirstFile(const Definition& table) const;

  Settings settings_;
  Settings own_;
  bool local_ = false;
};

// Fields of text with a delimiter between them, and no marks but those given.
struct TextDialect {
  void Declare(Definition& table, std::string_view format = "TEXTFILE") const;

  size_t CountFields(std::string_view line) const;

  // A column's value, with NULL for `null_text`.
  std::string Read(const std::string& column) const;

  std::string delimiter = ",";
  std::string quote;
  std::string escape;
  std::optional<std::string> null_text;
  std::string charset = "UTF-8";
  int64_t header_lines = 0;
  bool trims = false;
  std::string_view field_count;  // the table property forager.fields.count, unless empty
};

// Has the target's text compressed with that codec, unless it is null, empty or "none".
void Compress(Target& target, const Node* codec);

}  // namespace forager::jobs
