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

std::string ParseColumnName(Parser& in) { return in.Name("a column name"); }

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

Buckets ParseBuckets(Parser& in, const std::vector<Column>& columns) {
  const auto column_name = [&](Parser&) {
    const Position position = in.Here();
    std::string name = ParseColumnName(in);
    if (!FindColumn(columns, name)) {
      FailAt(position, "the table has no column {}{}", name, DidYouMean(name, ColumnNames(columns)));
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
      table.buckets = ParseBuckets(in, table.columns);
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

Column ParseColumn(Parser& in) {
  in.Refuse({"primary key", "foreign key"});
  if (in.At("constraint") && in.AtAny({"primary", "foreign", "unique", "check"}, 2)) in.FailUnsupported("CONSTRAINT");
  Column column{.name = ParseColumnName(in), .type = ParseType(in)};
  in.Refuse({"not null", "primary key", "unique", "default", "check", "references", "constraint"});
  if (in.Accept("comment")) column.comment = in.String("a comment");
  return column;
}

std::vector<Column> ParseColumns(Parser& in) {
  std::set<std::string> names;
  return in.Parenthesized([&](Parser&) {
    const Position position = in.Here();
    Column column = ParseColumn(in);
    if (!names.insert(column.name).second) FailAt(position, "two columns are called {}", column.name);
    return column;
  });
}

CreateTable ParseCreateTable(Parser& in, bool external) {
  CreateTable create{.if_not_exists = in.Accept("if not exists"), .table = {.external = external}};
  create.name = ParseTableName(in);
  CheckFolderName(create.name.name, create.name.position);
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
  create.name = in.Name("a database name");
  CheckFolderName(create.name, position);
  if (in.Accept("comment")) in.String("a comment");
  if (in.Accept("location")) create.location = ParsePath(in);
  if (in.Accept("with dbproperties")) ParseProperties(in);
  return create;
}

}  // namespace forager::hiveql
