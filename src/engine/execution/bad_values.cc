#include "engine/execution/bad_values.h"

#include "base/error.h"
#include "base/text.h"
#include "engine/functions/conversions.h"
#include "engine/functions/function.h"
#include "engine/functions/kernels.h"
#include "formats/encodings/printed.h"

namespace forager::engine {
namespace {

bool StoresNulls(const Settings& settings) {
  const std::string mode = ToLower(Trim(settings.Get("forager.bad.values", "fail")));
  if (mode != "fail" && mode != "null") Fail("forager.bad.values is {}; set it to fail or null", Quote(mode));
  return mode == "null";
}

// A field of a text table with FIELDS TERMINATED BY '\t' ESCAPED BY '\\'.
void AppendEscaped(std::string& line, std::string_view field, char end) {
  for (const char byte : field) {
    if (byte == '\\' || byte == '\t' || byte == '\n' || byte == '\r') line += '\\';
    line += byte == '\n' ? 'n' : byte == '\r' ? 'r' : byte;
  }
  line += end;
}

// Hive's HBase handler stores a nested value in a text column as JSON.
Scalar AsJson(Scalar value) {
  Kernel kernel = RowByRow([type = value.type](Vectors in, size_t row, Vector& out) {
    std::string text;
    formats::AppendPrinted(text, in[0], row, type);
    StoreBytes(out, row, text);
  });
  return Apply("json", {TypeKind::kString}, Arguments(std::move(value)), std::move(kernel));
}

}  // namespace

BadValueLog::BadValueLog(const Settings& settings, const Origins& origins, bool stores)
    : settings_(settings),
      origins_(origins),
      fails_(!StoresNulls(settings) && stores),
      rejects_folder_(settings.Get("forager.rejects.path")) {}

void BadValueLog::Add(const std::string& table, const std::string& column, std::optional<int64_t> origin,
                      BadValue value) {
  Sighting sighting = {origin, std::move(value)};
  if (fails_)
    Fail("{}. Mend it, or SET forager.bad.values=null to store NULL for bad values", Message(column, sighting));
  if (!rejects_folder_.empty()) Reject(table, column, sighting);
  const std::lock_guard lock(mutex_);
  Tally& tally = tallies_[{table, column}];
  if (tally.count++ == 0 || origin < tally.first.origin) tally.first = std::move(sighting);
}

Scalar BadValueLog::Fit(Scalar value, const Table& table, const Column& column, Scalar origin) {
  if (!value.type.IsPrimitive() && column.type.IsText() && !table.handler.empty()) value = AsJson(std::move(value));
  if (value.type == column.type) return value;
  if (!CanConvert(value.type, column.type)) {
    Fail("the column {} is {}, and cannot take {}", column.name, ToUpper(column.type.Name()),
         ToUpper(value.type.Name()));
  }
  if (value.IsNull()) return Literal(column.type, std::nullopt);
  Kernel kernel = [this, table = table.DisplayName(), column, from = value.type](Vectors in, size_t count,
                                                                                 Vector& out) {
    Convert(in[0], from, count, out, column.type, [&](size_t row, std::string found, std::string problem) {
      const auto row_origin = IsNull(in[1], row) ? std::nullopt : std::optional(Elements<int64_t>(in[1])[row]);
      Add(table, column.name, row_origin, {.found = std::move(found), .problem = std::move(problem)});
    });
  };
  Scalar fitted = Apply("cast", column.type, Arguments(std::move(value), std::move(origin)), std::move(kernel));
  fitted.reports = true;
  return fitted;
}

std::vector<Outcome::BadValues> BadValueLog::Finish() {
  if (rejects_) rejects_->Close();
  std::vector<Outcome::BadValues> all;
  all.reserve(tallies_.size());
  for (const auto& [place, tally] : tallies_)
    all.push_back({place.first, place.second, tally.count, Message("", tally.first)});
  return all;
}

std::string BadValueLog::Where(const Sighting& sighting) const {
  return sighting.value.where.empty() && sighting.origin ? origins_.Describe(*sighting.origin) : sighting.value.where;
}

std::string BadValueLog::Message(const std::string& column, const Sighting& sighting) const {
  std::string where = Where(sighting);
  if (!column.empty()) where += (where.empty() ? "column " : ", column ") + column;
  return fmt::format("{}{}{} {}", where, where.empty() ? "" : ": ", Quote(sighting.value.found),
                     sighting.value.problem);
}

void BadValueLog::Reject(const std::string& table, const std::string& column, const Sighting& sighting) {
  std::string line;
  for (const std::string& field : {table, column, Where(sighting), sighting.value.problem})
    AppendEscaped(line, field, '\t');
  AppendEscaped(line, sighting.value.found, '\n');
  const std::lock_guard lock(mutex_);
  if (!rejects_) {
    const std::string path = io::Child(io::Resolve(rejects_folder_, settings_), "rejects-" + UniqueId());
    rejects_files_ = io::FileSystemFor(path, settings_);
    rejects_ = rejects_files_->Create(path);
  }
  rejects_->Write(line);
}

}  // namespace forager::engine
