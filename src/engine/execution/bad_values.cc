#include "engine/execution/bad_values.h"

#include "base/error.h"
#include "base/text.h"
#include "engine/functions/conversions.h"
#include "engine/functions/function.h"
#include "engine/functions/kernels.h"
#include "engine/functions/time/intervals.h"
#include "formats/encodings/printed.h"
#include "types/scalars.h"

namespace forager::engine {
namespace {

// Finding a row's place may read its split again. Later dirty rows are known by their values.
constexpr uint64_t kMostPlaces = 100;

std::string Mode(const Settings& settings) {
  std::string mode = ToLower(Trim(settings.Get("forager.bad.values", "fail")));
  if (mode != "fail" && mode != "null" && mode != "skip")
    Fail("forager.bad.values is {}; set it to fail, null or skip", Quote(mode));
  return mode;
}

double DirtyFraction(const Settings& settings) {
  const std::string text = settings.Get("forager.dirty.fraction", "-1");
  const std::optional<double> fraction = ParseDouble(text);
  if (!fraction || !(*fraction <= 1)) Fail("forager.dirty.fraction is {}; set it to a number up to 1", Quote(text));
  return *fraction;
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
    : origins_(origins),
      fails_(Mode(settings) == "fail" && stores),
      skips_(Mode(settings) == "skip"),
      most_dirty_rows_(settings.GetInt("forager.dirty.rows", -1)),
      most_dirty_fraction_(DirtyFraction(settings)),
      rejects_(settings) {}

void BadValueLog::Add(const std::string& table, const std::string& column, std::optional<int64_t> origin,
                      BadValue value) {
  Sighting sighting = {table, column, origin, std::move(value)};
  if (fails_ || (skips_ && !origin)) {
    Fail("{}. Mend it, or SET forager.bad.values=null to store NULL for bad values", Message(sighting, true));
  }
  if (skips_) {
    const std::lock_guard lock(mutex_);
    under_way_.try_emplace(*origin, std::move(sighting));
    return;
  }
  if (rejects_.AreKept()) rejects_.Add({table, column, Where(sighting), sighting.value.problem, sighting.value.found});
  Count(std::move(sighting));
}

OnBadValue BadValueLog::Listener(std::string table, std::string column) {
  return [this, table = std::move(table), column = std::move(column)](std::optional<int64_t> origin, BadValue value) {
    Add(table, column, origin, std::move(value));
  };
}

Scalar BadValueLog::Fit(Scalar value, const Table& table, const Column& column, Scalar origin) {
  RefuseStoredInterval(value.type, column.name);
  if (!value.type.IsPrimitive() && column.type.IsText() && !table.handler.empty()) value = AsJson(std::move(value));
  if (!CanConvert(value.type, column.type)) {
    Fail("the column {} is {}, and cannot take {}", column.name, ToUpper(column.type.Name()),
         ToUpper(value.type.Name()));
  }
  return ExactCast(std::move(value), column.type, std::move(origin), Listener(table.DisplayName(), column.name));
}

std::vector<size_t> BadValueLog::SkipDirty(std::span<const int64_t> origins,
                                           const std::function<std::string(size_t)>& print) {
  std::vector<size_t> clean;
  std::vector<std::pair<size_t, Sighting>> dirty;
  clean.reserve(origins.size());
  std::unique_lock lock(mutex_);
  for (size_t row = 0; row < origins.size(); ++row) {
    if (!under_way_.empty() && under_way_.contains(origins[row])) {
      dirty.emplace_back(row, std::move(under_way_.extract(origins[row]).mapped()));
    } else {
      clean.push_back(row);
    }
  }
  lock.unlock();
  for (auto& [row, sighting] : dirty) Skip(std::move(sighting), print(row));
  return clean;
}

void BadValueLog::SkipRefused(int64_t origin, std::string problem, const std::string& values) {
  Skip({.origin = origin, .value = {.problem = std::move(problem)}}, values);
}

void BadValueLog::Skip(Sighting sighting, const std::string& values) {
  const uint64_t count = ++dirty_;
  if (rejects_.AreKept()) {
    const BadValue& value = sighting.value;
    rejects_.Add({sighting.table, sighting.column, count <= kMostPlaces ? Where(sighting) : value.where, value.problem,
                  value.found, values});
  }
  if (most_dirty_rows_ >= 0 && count > static_cast<uint64_t>(most_dirty_rows_)) {
    FailTooDirty(fmt::format("{} passed the limit of {}", Counted(count, "dirty row"), WithCommas(most_dirty_rows_)),
                 sighting);
  }
  Count(std::move(sighting));
}

void BadValueLog::FailTooDirty(const std::string& excess, const Sighting& example) {
  const std::string kept = rejects_.Close();
  Fail("{}. {}; mend the data or raise the limit{}", Message(example, true), excess,
       kept.empty() ? "" : ". Dirty rows are kept in " + kept);
}

void BadValueLog::Count(Sighting sighting) {
  const std::lock_guard lock(mutex_);
  Tally& tally = tallies_[{sighting.table, sighting.column}];
  if (tally.count++ == 0 || sighting.origin < tally.first.origin) tally.first = std::move(sighting);
}

void BadValueLog::Finish(Outcome& outcome) {
  // A filter dropped these.
  for (auto& [origin, sighting] : std::exchange(under_way_, {})) Skip(std::move(sighting), "");
  outcome.dirty = dirty_;
  if (most_dirty_fraction_ >= 0 &&
      static_cast<double>(dirty_) > most_dirty_fraction_ * static_cast<double>(outcome.read)) {
    FailTooDirty(fmt::format("{} of {} passed the limit of {:g}%", Counted(dirty_, "dirty row"),
                             WithCommas(outcome.read), 100 * most_dirty_fraction_),
                 tallies_.begin()->second.first);
  }
  outcome.rejects = rejects_.Close();
  for (const auto& [place, tally] : tallies_)
    outcome.bad_values.push_back({place.first, place.second, tally.count, Message(tally.first, false)});
}

std::string BadValueLog::Where(const Sighting& sighting) const {
  return sighting.value.where.empty() && sighting.origin ? origins_.Describe(*sighting.origin) : sighting.value.where;
}

std::string BadValueLog::Message(const Sighting& sighting, bool with_column) const {
  std::string text = Where(sighting);
  if (with_column && !sighting.column.empty()) text += (text.empty() ? "column " : ", column ") + sighting.column;
  if (!text.empty()) text += ": ";
  const bool was_refused = sighting.table.empty() && sighting.column.empty();
  return text + (was_refused ? "" : Quote(sighting.value.found) + " ") + sighting.value.problem;
}

}  // namespace forager::engine
