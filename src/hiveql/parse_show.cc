// SHOW and DESCRIBE.
#include "hiveql/grammar.h"

namespace forager::hiveql {
namespace {

std::string ParseOptionalDatabase(Parser& in) { return in.AcceptAny({"in", "from"}) ? ParseDatabaseName(in) : ""; }

// A name or an operator, bare or in quotes.
std::string ParseWordOrString(Parser& in, std::string_view what) {
  if (in.At(Token::Kind::kEnd)) in.FailExpected(what);
  return in.At(Token::Kind::kString) ? in.String(what) : in.Take().text;
}

std::string ParsePattern(Parser& in) {
  if (!in.Accept("like") && !in.At(Token::Kind::kString) && !in.AtName()) return "*";
  return ParseWordOrString(in, "a pattern");
}

ShowColumns ParseShowColumns(Parser& in) {
  if (!in.AcceptAny({"in", "from"})) in.FailExpected("IN or FROM");
  ShowColumns show{.table = ParseTableName(in)};
  if (show.table.database.empty()) show.table.database = ParseOptionalDatabase(in);
  show.pattern = ParsePattern(in);
  return show;
}

ShowFunctions ParseShowFunctions(Parser& in) {
  const bool is_regex = !in.At("like") && !in.At(Token::Kind::kEnd);
  return {.pattern = ParsePattern(in), .is_regex = is_regex};
}

ShowProperties ParseShowProperties(Parser& in) {
  ShowProperties show{.table = ParseTableName(in)};
  if (!in.Accept("(")) return show;
  show.name = in.String("the name of a property");
  in.Expect(")");
  return show;
}

DescribeTable ParseDescribeTable(Parser& in) {
  DescribeTable describe;
  if (in.AtName(1) && in.Accept("extended")) describe.style = DescribeTable::Style::kExtended;
  if (in.AtName(1) && in.Accept("formatted")) describe.style = DescribeTable::Style::kFormatted;
  if (in.AtName(1)) in.Accept("table");
  describe.table = ParseTableName(in);
  describe.partition = ParsePartition(in);
  if (!in.AtName()) return describe;
  do {
    describe.column.push_back({.kind = Expression::Kind::kName, .position = in.Here(), .text = in.AnyName("a field")});
  } while (in.Accept("."));
  return describe;
}

}  // namespace

Statement::Body ParseShow(Parser& in) {
  if (in.Accept("partitions")) return ShowPartitions{.table = ParseTableName(in), .partition = ParsePartition(in)};
  if (in.AcceptAny({"databases", "schemas"})) return ShowDatabases{ParsePattern(in)};
  if (const bool views = in.Accept("views"); views || in.Accept("tables")) {
    return ShowTables{.database = ParseOptionalDatabase(in), .pattern = ParsePattern(in), .only_views = views};
  }
  if (in.Accept("columns")) return ParseShowColumns(in);
  if (in.Accept("functions")) return ParseShowFunctions(in);
  if (in.Accept("tblproperties")) return ParseShowProperties(in);
  if (in.Accept("create table")) return ShowCreateTable{ParseTableName(in)};
  if (in.AcceptAny({"create database", "create schema"})) return ShowCreateDatabase{ParseDatabaseName(in)};
  if (in.At("table extended")) in.FailUnsupported("SHOW TABLE EXTENDED");
  FailUnknownKind(in, "show", "TABLES, DATABASES, PARTITIONS or the like");
}

// Alone, each of these words is a table's name.
Statement::Body ParseDescribe(Parser& in) {
  if (in.AtName(1) && in.AcceptAny({"database", "schema"})) {
    return DescribeDatabase{.extended = in.AtName(1) && in.Accept("extended"), .name = ParseDatabaseName(in)};
  }
  if (!in.At(Token::Kind::kEnd, 1) && !in.At(".", 1) && in.Accept("function")) {
    return DescribeFunction{.extended = in.Accept("extended"), .name = ParseWordOrString(in, "a function's name")};
  }
  return ParseDescribeTable(in);
}

}  // namespace forager::hiveql
