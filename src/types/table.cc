#include "types/table.h"

#include <algorithm>

namespace forager {

std::string Table::DisplayName() const { return database == "default" ? name : database + "." + name; }

std::vector<Column> Table::AllColumns() const {
  std::vector<Column> all = columns;
  all.insert(all.end(), partition_columns.begin(), partition_columns.end());
  return all;
}

Settings Table::AllProperties() const {
  Settings all = storage.serde_properties;
  all.Override(properties);
  return all;
}

bool Table::OwnsData() const { return !external || properties.GetBool("external.table.purge", false); }

std::optional<size_t> FindColumn(const std::vector<Column>& columns, std::string_view name) {
  const auto found = std::ranges::find(columns, name, &Column::name);
  return found == columns.end() ? std::nullopt : std::optional<size_t>(found - columns.begin());
}

std::vector<std::string> ColumnNames(const std::vector<Column>& columns) {
  std::vector<std::string> names;
  names.reserve(columns.size());
  for (const Column& column : columns) names.push_back(column.name);
  return names;
}

}  // namespace forager
