// ALTER TABLE and MSCK.
#include "base/text.h"
#include "hiveql/grammar.h"

namespace forager::hiveql {
namespace {

PartitionSpec ExpectPartition(Parser& in, bool allow_comparisons) {
  if (!in.At("partition")) in.FailExpected("PARTITION");
  return ParsePartition(in, allow_comparisons);
}

AddPartitions ParseAddPartitions(Parser& in, const TableName& table) {
  AddPartitions add{.table = table, .if_not_exists = in.Accept("if not exists")};
  do {
    add.items.push_back({.partition = ExpectPartition(in, false)});
    if (in.Accept("location")) add.items.back().location = ParsePath(in);
  } while (in.Accept(",") || in.At("partition"));
  return add;
}

DropPartitions ParseDropPartitions(Parser& in, const TableName& table) {
  DropPartitions drop{.table = table, .if_exists = in.Accept("if exists")};
  drop.partitions = in.List([&](Parser&) { return ExpectPartition(in, true); });
  drop.purge = in.Accept("purge");
  return drop;
}

// Partitions have no columns of their own, so a change always reaches them.
void SkipCascade(Parser& in) { in.AcceptAny({"cascade", "restrict"}); }

AddColumns ParseAddColumns(Parser& in, const TableName& table, bool replace) {
  AddColumns add{.table = table, .replace = replace, .columns = ParseColumns(in)};
  SkipCascade(in);
  return add;
}

ChangeColumn ParseChangeColumn(Parser& in, const TableName& table) {
  in.Accept("column");
  ChangeColumn change{.table = table, .old_name = in.Name("a column name"), .column = ParseColumn(in)};
  if (in.AtAny({"first", "after"})) in.FailUnsupported("moving a column with FIRST or AFTER");
  SkipCascade(in);
  return change;
}

}  // namespace

Statement::Body ParseAlterTable(Parser& in) {
  const TableName table = ParseTableName(in);
  if (in.Accept("add columns")) return ParseAddColumns(in, table, false);
  if (in.Accept("replace columns")) return ParseAddColumns(in, table, true);
  if (in.Accept("change")) return ParseChangeColumn(in, table);
  if (in.Accept("set tblproperties")) return SetProperties{.table = table, .properties = ParseProperties(in)};
  if (in.Accept("set serdeproperties")) {
    return SetProperties{.table = table, .of_serde = true, .properties = ParseProperties(in)};
  }
  if (in.AtAny({"partition", "if"}, 1)) {
    if (in.Accept("add")) return ParseAddPartitions(in, table);
    if (in.Accept("drop")) return ParseDropPartitions(in, table);
  }
  if (!in.At(Token::Kind::kWord)) in.FailExpected("ADD, DROP, CHANGE, REPLACE or SET");
  const bool two_words = in.AtAny({"add", "drop", "set", "unset"}) && in.At(Token::Kind::kWord, 1);
  in.FailUnsupported("ALTER TABLE ... " + ToUpper(in.Peek().text + (two_words ? " " + in.Peek(1).text : "")));
}

RepairTable ParseRepairTable(Parser& in) {
  RepairTable repair{.repair = in.Accept("repair")};
  in.Expect("table");
  repair.table = ParseTableName(in);
  repair.add = !in.At("drop partitions");
  repair.drop = in.AcceptAny({"drop partitions", "sync partitions"});
  if (!repair.drop) in.Accept("add partitions");
  return repair;
}

}  // namespace forager::hiveql
