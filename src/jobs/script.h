// The parts from which a job's script is put together.
#pragma once

#include <optional>
#include <span>

#include "hiveql/namer.h"
#include "jobs/fields.h"
#include "jobs/job.h"

namespace forager::jobs {

using Record = std::span<const Field>;

// A temporary table over one side's data.
class Definition {
 public:
  // Returns the column's name in HiveQL, which is like `name`.
  std::string AddColumn(std::string_view name, std::string_view type);

  // For a format whose files know their columns by name.
  std::string AddNamedColumn(const Node& name, std::string_view type);

  void AddColumnAsWritten(std::string_view column, std::string_view type) {
    columns_.push_back(fmt::format("{} {}", column, type));
  }

  // Statements that have ended, for the table `name`.
  std::string Statements(const std::string& name) const;

  size_t Width() const { return columns_.size(); }

  std::string title;
  std::string storage;  // STORED AS, STORED BY and ROW FORMAT
  std::vector<std::string> locations;
  Settings properties;
  std::string uri_variable;  // that holds mongo.uri

 private:
  hiveql::Namer namer_;
  std::vector<std::string> columns_;
};

struct Source {
  Definition table;
  std::vector<Field> fields;
  std::string condition;
  std::string stored;  // if set, the catalog's table that is read in place of `table`
};

struct Target {
  std::optional<Definition> table;  // without this or `stored`, the values are printed
  std::vector<std::string> values;
  std::string_view rate_prefix = "forager.read";  // of the settings that cap its rate
  Settings settings;
  bool overwrite = false;
  bool bulk_load = false;
  std::string null_mode;
  std::string stored;      // if set, the catalog's table that is written, with any PARTITION clause
  std::string afterwards;  // commands that have ended
};

// What readers and writers work with.
struct Translation {
  // Gives the table its mongo.uri.
  void SetAddress(Definition& table, const std::string& uri);

  const Settings& settings;  // the run's
  Conversions conversions;
  Job job;
  std::string metastore;  // the URIs of the script's catalog, if it has tables there
};

// Limits on dirty records. A negative one is none.
struct DirtyLimits {
  int64_t rows = 0;
  double fraction = -1;
};

// In rows and in bytes a second; 0 for no cap.
struct Rate {
  int64_t rows = 0;
  int64_t bytes = 0;
};

// The fields of the record that the writers get.
std::vector<Field> RecordOf(const Source& first);

// Of two caps the lower counts.
void CapRate(Settings& settings, std::string_view prefix, Rate rate);

// Completes `translation.job`. Each target gets the records of all sources.
void WriteScript(Translation& translation, DirtyLimits limits, std::span<const Source> sources,
                 std::span<const Target> targets);

// Throws an Error unless the list has a column for each of the record's fields.
std::span<const Node> PairedColumns(const Node& list, std::span<const Field> record);

// concat_ws() of the fields as text, with `null_text` for NULL.
std::string JoinedText(std::span<const Field> record, const Conversions& conversions, std::string_view separator,
                       std::string_view null_text);

}  // namespace forager::jobs
