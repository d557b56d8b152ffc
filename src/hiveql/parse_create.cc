// CREATE TABLE and CREATE DATABASE.
#include <algorithm>
#include <set>

#include "base/text.h"
#include "hiveql/grammar.h"

namespace forager::hiveql {
namespace {

constexpr size_t kLongestName = 255;

// These names become folders.
void CheckFolderName(std::string_view name, Position position) {
  if (name.empty() || name.size() > kLongestName || !std::ranges::all_of(name, IsWordCharacter)) {
    FailAt(position, "{} cannot name a table or database; use up to {} letters, digits and underscores", Quote(name),
           kLongestName);
  }
}

void ParsePartitionColumns(Parser& in, Table& table) {
  const Position position = in.Here();
  table.partition_columns = ParseColumns(in);
  for (const Column& column : table.partition_columns) {
    if (FindColumn(table.columns, column.name)) {
      FailAt(position, "the partition column {} is among the table's columns too; remove it there", column.name);
    }
    if (!column.type.IsPrimitive()) {
      FailAt(position, "the partition column {} must be of a primitive type, not {}", column.name, column.type.Name());
    }
  }
}

// Clauses may come in any order, but each only once.
void ParseTableClauses(Parser& in, Table& table) {
  std::set<std::string_view> seen;
  const auto accept = [&](std::string_view phrase) {
    return in.At(phrase) && seen.insert(phrase).second && in.Accept(phrase);
  };
  while (true) {
    if (accept("comment")) {
      table.properties.Set("comment", in.String("a comment"));
    } else if (accept("partitioned by")) {
      ParsePartitionColumns(in, table);
    } else if (accept("clustered by")) {
      table.buckets = ParseBuckets(in, &table.columns);
    } else if (accept("skewed by")) {
      SkipSkew(in);
    } else if (in.AtAny({"row", "stored"}) && seen.insert("storage").second) {
      ParseStorage(in, table);
    } else if (accept("location")) {
      table.storage.location = ParsePath(in);
    } else if (accept("tblproperties")) {
      table.properties.Override(ParseProperties(in));
    } else {
      return;
    }
  }
}

}  // namespace

TableName ParseNewTableName(Parser& in) {
  TableName name = ParseTableName(in);
  CheckFolderName(name.name, name.position);
  return name;
}

std::string ParseColumnName(Parser& in) { return in.Name("a column name"); }

Column ParseColumn(Parser& in, bool* has_comment) {
  Column column{.name = ParseColumnName(in), .type = ParseType(in)};
  SkipColumnConstraints(in);
  if (has_comment != nullptr) *has_comment = in.At("comment");
  if (in.Accept("comment")) column.comment = in.String("a comment");
  return column;
}

std::vector<Column> ParseColumns(Parser& in) {
  std::vector<Column> columns;
  std::set<std::string> names;
  in.Expect("(");
  do {
    if (!columns.empty() && SkipTableConstraint(in)) continue;
    const Position position = in.Here();
    const Column& column = columns.emplace_back(ParseColumn(in));
    if (!names.insert(column.name).second) FailAt(position, "two columns are called {}", column.name);
  } while (in.Accept(","));
  if (!in.Accept(")")) in.FailExpected("',' or ')'");
  return columns;
}

Buckets ParseBuckets(Parser& in, const std::vector<Column>* columns) {
  const auto column_name = [&](Parser&) {
    const Position position = in.Here();
    std::string name = ParseColumnName(in);
    if (columns != nullptr && !FindColumn(*columns, name)) {
      FailAt(position, "the table has no column {}{}", name, DidYouMean(name, ColumnNames(*columns)));
    }
    return name;
  };
  Buckets buckets{.columns = in.Parenthesized(column_name)};
  if (in.Accept("sorted by")) {
    buckets.sorted_by = in.Parenthesized([&](Parser&) {
      return Buckets::SortColumn{.name = column_name(in), .descending = !in.Accept("asc") && in.Accept("desc")};
    });
  }
  in.Expect("into");
  buckets.count = in.Integer("a count of buckets", 1, INT32_MAX);
  in.Expect("buckets");
  return buckets;
}

// Skew is advice to Hive's optimiser, unless it changes the layout of the files.
void SkipSkew(Parser& in) {
  in.Parenthesized(ParseColumnName);
  in.Expect("on");
  in.Parenthesized(ParseExpression);
  in.Refuse({"stored as directories"});
}

CreateTable ParseCreateTable(Parser& in, bool external) {
  CreateTable create{.if_not_exists = in.Accept("if not exists"), .table = {.external = external}};
  create.name = ParseNewTableName(in);
  if (in.Accept("like")) {
    create.like = ParseTableName(in);
  } else if (in.At("(")) {
    create.table.columns = ParseColumns(in);
  }
  ParseTableClauses(in, create.table);
  const bool has_columns = create.like || !create.table.columns.empty();
  if (has_columns && in.At("as")) FailAt(in.Here(), "AS SELECT gives the table its columns; remove the other list");
  if (has_columns) return create;
  if (!in.Accept("as")) in.FailExpected("a list of columns, LIKE or AS SELECT");
  create.as_select = ParseQuery(in);
  return create;
}

CreateDatabase ParseCreateDatabase(Parser& in) {
  CreateDatabase create{.if_not_exists = in.Accept("if not exists")};
  const Position position = in.Here();
  create.name = ParseDatabaseName(in);
  CheckFolderName(create.name, position);
  if (in.Accept("comment")) create.comment = in.String("a comment");
  if (in.Accept("location")) create.location = ParsePath(in);
  if (in.Accept("with dbproperties")) create.properties = ParseProperties(in);
  return create;
}

}  // namespace forager::hiveql
