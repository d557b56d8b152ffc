#include "formats/columnar/projection.h"

#include <algorithm>
#include <numeric>

#include "base/error.h"
#include "base/text.h"
#include "formats/columnar/convert.h"
#include "formats/encodings/map_keys.h"

namespace forager::formats {
namespace {

using Kind = Predicate::Kind;

bool MayStartWith(const Summary& summary, const std::string& prefix) {
  const auto compare = [&](const Constant& bound) {
    return std::get<std::string>(bound).compare(0, prefix.size(), prefix);
  };
  return (!summary.min || compare(*summary.min) <= 0) && (!summary.max || compare(*summary.max) >= 0);
}

bool MayCompare(const Summary& summary, Kind kind, const Constant& value) {
  const auto& [has_null, has_value, min, max, has_nan] = summary;
  if (kind == Kind::kIsNull) return has_null;
  if (!has_value) return false;
  switch (kind) {
    case Kind::kEqual:
      return (!min || *min <= value) && (!max || *max >= value);
    case Kind::kLess:
      return !min || *min < value;
    case Kind::kLessOrEqual:
      return !min || *min <= value;
    case Kind::kGreater:
      return has_nan || !max || *max > value;
    case Kind::kGreaterOrEqual:
      return has_nan || !max || *max >= value;
    case Kind::kStartsWith:
      return MayStartWith(summary, std::get<std::string>(value));
    default:
      return true;
  }
}

}  // namespace

Projection::Projection(const Type& stored, std::span<const Column> columns, const ReadRequest& request,
                       Matching matching)
    : stored_(stored), columns_(columns), request_(request), matching_(matching) {
  if (matching_.columns_by_name) CheckNames();
  for (const size_t index : request.columns) {
    auto& source = sources_.emplace_back();
    if (const auto column = MatchField(stored, index, columns[index].name, matching_.columns_by_name)) {
      source.emplace(*column, ColumnAdapter(stored.children[*column], columns[index], matching));
      needed_.push_back(*column);
    }
  }
  std::ranges::sort(needed_);
}

void Projection::CheckNames() {
  const std::vector<std::string>& names = stored_.field_names;
  if (std::ranges::all_of(names, [](const std::string& name) { return name.starts_with("_col"); })) {
    matching_.columns_by_name = false;
    return;
  }
  constexpr std::string_view kAdvice =
      "'orc.force.positional.evolution' or 'parquet.column.index.access' matches columns by position";
  std::vector<bool> used(names.size());
  for (const Column& column : columns_) {
    if (const auto index = MatchField(stored_, 0, column.name, /*by_name=*/true)) used[*index] = true;
  }
  if (std::ranges::count(used, true) == 0) {
    Fail("it has none of the table's columns, but {}; the table property {}", Quote(Join(names, ", "), 200), kAdvice);
  }
  for (const size_t index : request_.columns) {
    if (index >= names.size() || used[index] || MatchField(stored_, 0, columns_[index].name, /*by_name=*/true))
      continue;
    remark_ = fmt::format("the file has {} in the place of {}, which reads as NULL; the table property {}",
                          names[index], columns_[index].name, kAdvice);
  }
}

void Projection::Fill(Batch& batch, size_t count, uint64_t position,
                      const std::function<void(size_t index, Vector&)>& read) {
  for (size_t place = 0; place < sources_.size(); ++place) {
    if (auto& source = sources_[place]) {
      const size_t index = std::ranges::lower_bound(needed_, source->column) - needed_.begin();
      source->adapter.Read(batch, place, count, [&](Vector& values) {
        read(index, values);
        DropUnusableKeysWithin(source->adapter.Stored(), values, count);
      });
    } else {
      FillNulls(batch.columns.data[place], count);
    }
  }
  std::iota(batch.positions.begin(), batch.positions.begin() + count, position);
  batch.columns.SetCardinality(count);
  batch.remark = std::exchange(remark_, {});
}

bool Projection::MayMatch(const Predicate& predicate, const Summarize& summarize) const {
  const auto may_match = [&](const Predicate& operand) { return MayMatch(operand, summarize); };
  if (predicate.kind == Kind::kAnd) return std::ranges::all_of(predicate.operands, may_match);
  if (predicate.kind == Kind::kOr) return std::ranges::any_of(predicate.operands, may_match);
  return MayCompare(SummaryFor(predicate, summarize), predicate.kind, predicate.value);
}

Summary Projection::SummaryFor(const Predicate& comparison, const Summarize& summarize) const {
  const Column& column = columns_[comparison.column];
  const Type* wanted = &column.type;
  const Type* stored = &stored_;
  std::vector<size_t> path;
  const auto descend = [&](size_t index, std::string_view name, bool by_name) {
    const auto field = MatchField(*stored, index, name, by_name);
    if (field) stored = &stored->children[path.emplace_back(*field)];
    return field.has_value();
  };

  if (!descend(comparison.column, column.name, matching_.columns_by_name)) return {.has_value = false};
  for (const size_t field : comparison.fields) {
    if (!descend(field, wanted->field_names[field], matching_.fields_by_name)) return {.has_value = false};
    wanted = &wanted->children[field];
  }
  return stored->IsPrimitive() && KeepsConstants(*stored, *wanted) ? summarize(path) : Summary{};
}

size_t BatchRowsFor(uint64_t rows, uint64_t bytes) {
  constexpr uint64_t kBatchBytes = 16 << 20;
  const uint64_t row_bytes = bytes / std::max<uint64_t>(rows, 1) + 1;
  return std::clamp<uint64_t>(kBatchBytes / row_bytes, 1, kBatchRows);
}

}  // namespace forager::formats
