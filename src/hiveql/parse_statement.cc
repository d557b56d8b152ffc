// Tells statements apart, and parses the short ones.
#include "base/text.h"
#include "hiveql/grammar.h"

namespace forager::hiveql {
namespace {

Statement::Body ParseCreate(Parser& in) {
  if (in.Accept("table")) return ParseCreateTable(in, false);
  if (in.Accept("external table")) return ParseCreateTable(in, true);
  if (const bool external = in.Accept("temporary external table"); external || in.Accept("temporary table")) {
    CreateTable create = ParseCreateTable(in, external);
    create.table.temporary = true;
    return create;
  }
  if (in.AcceptAny({"database", "schema"})) return ParseCreateDatabase(in);
  if (in.Accept("view")) return ParseCreateView(in, false);
  if (in.Accept("or replace view")) return ParseCreateView(in, true);
  if (in.Accept("temporary macro")) return ParseCreateMacro(in);
  if (in.AcceptAny({"temporary function", "function"})) RefuseJavaFunction(in);
  FailUnknownKind(in, "create", "TABLE, VIEW, DATABASE or TEMPORARY MACRO");
}

Statement::Body ParseDrop(Parser& in) {
  if (const bool of_view = in.Accept("view"); of_view || in.Accept("table")) {
    const bool if_exists = in.Accept("if exists");
    return DropTable{
        .table = ParseTableName(in), .if_exists = if_exists, .purge = in.Accept("purge"), .of_view = of_view};
  }
  if (in.AcceptAny({"temporary macro", "temporary function"})) {  // To Hive a macro is a temporary function.
    const bool if_exists = in.Accept("if exists");
    const Position position = in.Here();
    return DropMacro{.name = in.Name("a macro's name"), .position = position, .if_exists = if_exists};
  }
  if (in.Accept("function")) {
    in.Accept("if exists");
    ParseTableName(in);
    return Ignored{};
  }
  if (!in.AcceptAny({"database", "schema"})) FailUnknownKind(in, "drop", "TABLE, VIEW, DATABASE or TEMPORARY MACRO");
  DropDatabase drop{.if_exists = in.Accept("if exists")};
  drop.name = ParseDatabaseName(in);
  drop.cascade = !in.Accept("restrict") && in.Accept("cascade");
  return drop;
}

Statement::Body ParseAlter(Parser& in) {
  if (in.Accept("table")) return ParseAlterTable(in);
  if (in.Accept("view")) return ParseAlterView(in);
  if (in.AcceptAny({"database", "schema"})) return ParseAlterDatabase(in);
  FailUnknownKind(in, "alter", "TABLE, VIEW or DATABASE");
}

TruncateTable ParseTruncate(Parser& in) {
  if (in.AtName(1)) in.Accept("table");
  return {.table = ParseTableName(in), .partition = ParsePartition(in)};
}

[[noreturn]] void FailNoStatement(const Parser& in) {
  in.Refuse({"update", "delete", "merge", "grant", "revoke", "import", "export", "lock", "unlock", "reset",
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
  if (in.Accept("alter")) return ParseAlter(in);
  if (in.AcceptAny({"reload function", "reload functions", "reload"})) return Ignored{};
  if (in.At("load")) return ParseLoadData(in);
  if (in.Accept("msck")) return ParseRepairTable(in);
  if (in.Accept("truncate")) return ParseTruncate(in);
  if (in.Accept("use")) return UseDatabase{ParseDatabaseName(in)};
  if (in.Accept("show")) return ParseShow(in);
  if (in.AcceptAny({"describe", "desc"})) return ParseDescribe(in);
  FailNoStatement(in);
}

// All that ask for a plan get the same one. The rest ask other questions.
void SkipExplainOptions(Parser& in) {
  while (in.AcceptAny({"extended", "formatted", "logical", "ast", "cbo", "analyze", "reoptimization", "vectorization",
                       "only", "summary", "operator", "expression", "detail"})) {
  }
  if (in.AtAny({"dependency", "authorization", "locks"})) in.FailUnsupported("EXPLAIN " + ToUpper(in.Peek().text));
}

bool HoldsQuery(const Statement::Body& body) {
  if (const auto* create = std::get_if<CreateTable>(&body)) return create->as_select.has_value();
  return std::holds_alternative<Query>(body) || std::holds_alternative<Insert>(body) ||
         std::holds_alternative<InsertDirectory>(body) || std::holds_alternative<MultiInsert>(body);
}

}  // namespace

std::string ParseDatabaseName(Parser& in) { return in.Name("a database name"); }

void FailUnknownKind(Parser& in, std::string_view verb, std::string_view expected) {
  if (!in.At(Token::Kind::kWord)) in.FailExpected(expected);
  const Position position = in.Here();
  std::string words(verb);
  while (in.AtAny({"temporary", "materialized", "or", "replace", "create", "transactional", "external"})) {
    words += " " + in.Take().text;
  }
  FailAt(position, "{} is not supported", Trim(ToUpper(words + " " + in.Peek().text)));
}

Statement ParseStatement(Tokens tokens) {
  Parser in(std::move(tokens.list));
  Statement statement{.position = in.Here(), .explain = in.Accept("explain")};
  if (statement.explain) SkipExplainOptions(in);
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
