// ORDER BY and LIMIT.
#pragma once

#include "engine/analysis/analyzer.h"

namespace forager::engine {

// The item that `ORDER BY 2` or `GROUP BY 2` means, if the key is such a number and `setting` lets it be.
std::optional<size_t> ItemNumber(const Analyzer& analyzer, std::string_view setting, const hiveql::Expression& key,
                                 size_t items);
constexpr std::string_view kOrderByPosition = "hive.orderby.position.alias";
constexpr std::string_view kGroupByPosition = "hive.groupby.position.alias";

// The same keys, in a form that DuckDB sorts as Hive does.
std::vector<SortKey> Sortable(std::vector<SortKey> keys);

// `keys` are the values of the query's ORDER BY.
void OrderAndLimit(const hiveql::Query& query, std::vector<Scalar> keys, Relation& relation);

// The same, with an ORDER BY over the relation's own columns.
void ApplyOrder(Analyzer& analyzer, const hiveql::Query& query, Relation& relation);

// Sorts rows that no ORDER BY has, if Hive would give them in a known order.
void ShowSequence(Relation& relation);

}  // namespace forager::engine
