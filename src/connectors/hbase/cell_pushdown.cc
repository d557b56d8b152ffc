#include "connectors/hbase/cell_pushdown.h"

#include <algorithm>
#include <map>
#include <set>

#include "connectors/hbase/encodings.h"
#include "connectors/hbase/key_pushdown.h"

namespace forager::connectors {
namespace {

using hbase::Filter;
using hbase::Pattern;
using Columns = std::vector<const MappedColumn*>;
using Kind = Predicate::Kind;

// The server tries the parts of a filter one by one on each cell. Past this many, sending the cell costs it less.
constexpr size_t kMostFilterParts = 32;

std::vector<hbase::ScanSpec::Columns> ByFamily(const Mapping& mapping, const Columns& columns) {
  std::map<size_t, std::set<std::string>> qualifiers;
  std::set<size_t> whole;
  for (const MappedColumn* column : columns) {
    qualifiers[column->family].insert(column->qualifier);
    if (column->kind == MappedColumn::Kind::kMap) whole.insert(column->family);
  }
  std::vector<hbase::ScanSpec::Columns> families;
  for (const auto& [family, names] : qualifiers) {
    families.push_back({mapping.families[family]});
    if (!whole.contains(family)) families.back().qualifiers.assign(names.begin(), names.end());
  }
  return families;
}

Columns AllCells(const Mapping& mapping) {
  Columns columns;
  for (const MappedColumn& column : mapping.columns) {
    if (column.HoldsCells()) columns.push_back(&column);
  }
  return columns;
}

// What every cell that passes `test` matches, however its value is spelt.
std::optional<Pattern> PatternOf(const MappedColumn& column, const formats::TextOptions& text, const Predicate& test) {
  const bool equal = test.kind == Kind::kEqual;
  if (!test.fields.empty() || (!equal && test.kind != Kind::kStartsWith)) return std::nullopt;
  if (CellForm::OfValues(column).IsVerbatim(text)) {
    return Pattern{equal ? Pattern::Kind::kWhole : Pattern::Kind::kPrefix, std::get<std::string>(test.value)};
  }
  if (column.binary) {
    const std::optional<std::string> bytes = BinaryInteger(column.type, test.value);
    return bytes ? std::optional(Pattern{.bytes = *bytes}) : std::nullopt;
  }
  if (column.type.IsText() && !text.escape) return Pattern{Pattern::Kind::kPrefix, std::get<std::string>(test.value)};
  if (!column.type.IsInteger()) return std::nullopt;
  const Int128 value = std::get<Int128>(test.value);
  return Pattern{Pattern::Kind::kSubstring, std::to_string(static_cast<uint64_t>(value < 0 ? -value : value))};
}

class Planner {
 public:
  Planner(const Mapping& mapping, const ScanRequest& request)
      : mapping_(mapping), request_(request), text_(TextOptionsOf(mapping)) {
    for (const size_t column : request.columns) {
      if (mapping.columns[column].HoldsCells()) wanted_.push_back(&mapping.columns[column]);
    }
  }

  hbase::ScanSpec Plan() const {
    if (mapping_.all_rows) {
      const bool keys_alone =
          std::ranges::all_of(request_.columns, [&](size_t column) { return column == mapping_.key; });
      return {.filter = keys_alone ? std::optional(hbase::AllOf({hbase::FirstCellOnly(), hbase::WithoutValues()}))
                                   : std::nullopt};
    }
    const bool all_times = mapping_.timestamp && IsRead(*mapping_.timestamp);
    const bool witnesses = all_times || !RequiresCell(request_.predicate);
    const Columns asked = witnesses ? AllCells(mapping_) : wanted_;
    hbase::ScanSpec spec{.columns = ByFamily(mapping_, asked), .filter = RowFilter(request_.predicate)};
    const bool has_surplus = asked.size() > wanted_.size() || std::ranges::any_of(wanted_, IsPrefixMap);
    if (spec.filter || !has_surplus || wanted_.size() > kMostFilterParts) return spec;

    std::vector<Filter> branches = WantedCells();
    if (witnesses) branches.push_back(Witnesses(all_times));
    spec.filter = hbase::AnyOf(std::move(branches));
    return spec;
  }

 private:
  static bool IsPrefixMap(const MappedColumn* column) {
    return column->kind == MappedColumn::Kind::kMap && !column->qualifier.empty();
  }

  bool IsRead(size_t column) const { return std::ranges::binary_search(request_.columns, column); }

  bool TestsReadCell(const Predicate& test) const {
    return mapping_.columns[test.column].kind == MappedColumn::Kind::kCell && IsRead(test.column);
  }

  // Whether every row that passes has one of the wanted cells.
  bool RequiresCell(const Predicate& test) const {
    const auto requires_cell = [this](const Predicate& operand) { return RequiresCell(operand); };
    if (test.kind == Kind::kAnd) return std::ranges::any_of(test.operands, requires_cell);
    if (test.kind == Kind::kOr) return !test.operands.empty() && std::ranges::all_of(test.operands, requires_cell);
    return test.kind != Kind::kIsNull && TestsReadCell(test);
  }

  // It tests only columns that the scan reads, since the server's filter sees no others.
  std::optional<Filter> RowFilter(const Predicate& test) const {
    if (test.kind != Kind::kAnd && test.kind != Kind::kOr) {
      if (!TestsReadCell(test)) return std::nullopt;
      const MappedColumn& column = mapping_.columns[test.column];
      const std::optional<Pattern> pattern = PatternOf(column, text_, test);
      if (!pattern) return std::nullopt;
      return hbase::CellMatches(mapping_.families[column.family], column.qualifier, *pattern);
    }
    std::vector<Filter> parts;
    for (const Predicate& operand : test.operands) {
      std::optional<Filter> part = parts.size() < kMostFilterParts ? RowFilter(operand) : std::nullopt;
      if (!part && test.kind == Kind::kOr) return std::nullopt;
      if (part) parts.push_back(*std::move(part));
    }
    if (parts.empty()) return std::nullopt;
    return test.kind == Kind::kAnd ? hbase::AllOf(std::move(parts)) : hbase::AnyOf(std::move(parts));
  }

  // Between them these pass every wanted cell.
  std::vector<Filter> WantedCells() const {
    std::vector<Filter> filters;
    std::vector<std::string> prefixes;
    for (const MappedColumn* column : wanted_) {
      if (column->qualifier.empty()) {
        filters.push_back(hbase::FamilyIs(mapping_.families[column->family]));
      } else {
        prefixes.push_back(column->qualifier);
      }
    }
    if (!prefixes.empty()) filters.push_back(hbase::QualifierStartsWith(std::move(prefixes)));
    return filters;
  }

  // Passes the row's first cell, or all of them, without values. It passes no wanted cell, which would lose its value.
  Filter Witnesses(bool all) const {
    std::vector<Filter> filters;
    if (!all) filters.push_back(hbase::FirstCellOnly());
    for (const MappedColumn* column : wanted_) {
      const Pattern::Kind kind = IsPrefixMap(column) ? Pattern::Kind::kPrefix : Pattern::Kind::kWhole;
      filters.push_back(column->qualifier.empty() ? hbase::FamilyIsNot(mapping_.families[column->family])
                                                  : hbase::QualifierIsNot({kind, column->qualifier}));
    }
    filters.push_back(hbase::WithoutValues());
    return hbase::AllOf(std::move(filters));
  }

  const Mapping& mapping_;
  const ScanRequest& request_;
  formats::TextOptions text_;
  Columns wanted_;
};

}  // namespace

hbase::ScanSpec CellsOf(const Mapping& mapping, const ScanRequest& request) {
  if (mapping.versions) return {.columns = ByFamily(mapping, AllCells(mapping)), .versions = *mapping.versions};
  return Planner(mapping, request).Plan();
}

hbase::ScanSpec WitnessesOf(const Mapping& mapping, hbase::ScanSpec::TimeRange times) {
  hbase::ScanSpec spec = CellsOf(mapping, {});
  spec.times = times;
  return spec;
}

}  // namespace forager::connectors
