// Tells statements apart, and parses the short ones.
#include "base/text.h"
#include "hiveql/grammar.h"

namespace forager::hiveql {
namespace {

std::string ParseDatabaseName(Parser& in) { return in.Name("a database name"); }

// Names a statement by its first words: CREATE VIEW, CREATE TEMPORARY FUNCTION.
[[noreturn]] void FailUnknownKind(Parser& in, std::string_view verb, std::string_view expected) {
  if (!in.At(Token::Kind::kWord)) in.FailExpected(expected);
  const Position position = in.Here();
  std::string words(verb);
  while (in.AtAny({"temporary", "materialized", "or", "replace", "create", "transactional", "external"})) {
    words += " " + in.Take().text;
  }
  FailAt(position, "{} is not supported", Trim(ToUpper(words + " " + in.Peek().text)));
}

Statement::Body ParseCreate(Parser& in) {
  if (in.Accept("table")) return ParseCreateTable(in, false);
  if (in.Accept("external table")) return ParseCreateTable(in, true);
  if (const bool external = in.Accept("temporary external table"); external || in.Accept("temporary table")) {
    CreateTable create = ParseCreateTable(in, external);
    create.table.temporary = true;
    return create;
  }
  if (in.AcceptAny({"database", "schema"})) return ParseCreateDatabase(in);
  FailUnknownKind(in, "create", "TABLE or DATABASE");
}

Statement::Body ParseDrop(Parser& in) {
  if (in.Accept("table")) {
    const bool if_exists = in.Accept("if exists");
    return DropTable{.table = ParseTableName(in), .if_exists = if_exists, .purge = in.Accept("purge")};
  }
  if (!in.AcceptAny({"database", "schema"})) FailUnknownKind(in, "drop", "TABLE or DATABASE");
  DropDatabase drop{.if_exists = in.Accept("if exists")};
  drop.name = ParseDatabaseName(in);
  drop.cascade = !in.Accept("restrict") && in.Accept("cascade");
  return drop;
}

void RefusePattern(const Parser& in) {
  if (in.At("like") || in.At(Token::Kind::kString)) in.FailUnsupported("SHOW with a pattern");
}

Statement::Body ParseShow(Parser& in) {
  if (in.Accept("partitions")) return ShowPartitions{.table = ParseTableName(in), .partition = ParsePartition(in)};
  if (in.AcceptAny({"databases", "schemas"})) {
    RefusePattern(in);
    return ShowDatabases{};
  }
  if (!in.Accept("tables")) FailUnknownKind(in, "show", "TABLES, DATABASES or PARTITIONS");
  ShowTables show{.database = in.AcceptAny({"in", "from"}) ? ParseDatabaseName(in) : ""};
  RefusePattern(in);
  return show;
}

DescribeTable ParseDescribe(Parser& in) {
  if (in.AtName(1)) {
    if (in.AtAny({"formatted", "extended", "database", "schema", "function"})) FailUnknownKind(in, "describe", "");
    in.Accept("table");
  }
  return {.table = ParseTableName(in)};
}

TruncateTable ParseTruncate(Parser& in) {
  if (in.AtName(1)) in.Accept("table");
  return {.table = ParseTableName(in), .partition = ParsePartition(in)};
}

[[noreturn]] void FailNoStatement(const Parser& in) {
  in.Refuse({"update", "delete", "merge", "grant", "revoke", "import", "export", "lock", "unlock", "reset", "reload",
             "start transaction", "commit", "rollback", "abort"});
  if (!in.At(Token::Kind::kWord)) in.FailExpected("a statement");
  const std::vector<std::string> verbs = {"SELECT", "INSERT", "CREATE", "DROP",     "ALTER",   "LOAD",    "SET",
                                          "SHOW",   "USE",    "MSCK",   "DESCRIBE", "EXPLAIN", "TRUNCATE"};
  FailAt(in.Here(), "expected a statement, found {}{}", Quote(in.Peek().written), DidYouMean(in.Peek().text, verbs));
}

Statement::Body ParseBody(Parser& in) {
  if (AtQuery(in) || in.AtAny({"insert", "(", "map", "reduce"})) return ParseQueryOrInsert(in);
  if (in.Accept("create")) return ParseCreate(in);
  if (in.Accept("drop")) return ParseDrop(in);
  if (in.Accept("alter table")) return ParseAlterTable(in);
  if (in.Accept("alter")) FailUnknownKind(in, "alter", "TABLE");
  if (in.At("load")) return ParseLoadData(in);
  if (in.Accept("msck")) return ParseRepairTable(in);
  if (in.Accept("truncate")) return ParseTruncate(in);
  if (in.Accept("use")) return UseDatabase{ParseDatabaseName(in)};
  if (in.Accept("show")) return ParseShow(in);
  if (in.AcceptAny({"describe", "desc"})) return ParseDescribe(in);
  FailNoStatement(in);
}

bool HoldsQuery(const Statement::Body& body) {
  if (const auto* create = std::get_if<CreateTable>(&body)) return create->as_select.has_value();
  return std::holds_alternative<Query>(body) || std::holds_alternative<Insert>(body) ||
         std::holds_alternative<InsertDirectory>(body) || std::holds_alternative<MultiInsert>(body);
}

}  // namespace

Statement ParseStatement(Tokens tokens) {
  Parser in(std::move(tokens.list));
  Statement statement{.position = in.Here(), .explain = in.Accept("explain")};
  if (statement.explain) in.Accept("extended");
  statement.body = ParseBody(in);
  if (!in.At(Token::Kind::kEnd)) in.FailExpected("';' or the rest of the statement");
  ResolveWindowUses(in, 0, {});
  if (statement.explain && !HoldsQuery(statement.body))
    FailAt(statement.position, "EXPLAIN needs a statement with a query");
  if (tokens.bulk_load) AskForBulkLoad(statement.body);
  statement.functions = std::move(in.Functions());
  return statement;
}

}  // namespace forager::hiveql
