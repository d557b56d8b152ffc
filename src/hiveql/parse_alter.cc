// ALTER TABLE, ALTER VIEW, ALTER DATABASE and MSCK.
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

alter::AddColumns ParseAddColumns(Parser& in, bool replace) {
  return {.replace = replace, .columns = ParseColumns(in)};
}

alter::ChangeColumn ParseChangeColumn(Parser& in) {
  in.Accept("column");
  bool has_comment = false;
  alter::ChangeColumn change{.old_name = ParseColumnName(in), .column = ParseColumn(in, &has_comment)};
  change.keeps_comment = !has_comment;
  change.first = in.Accept("first");
  if (!change.first && in.Accept("after")) change.after = ParseColumnName(in);
  return change;
}

alter::ChangeColumn ParsePartitionColumn(Parser& in) {
  bool has_comment = false;
  const Column column = ParseColumn(in, &has_comment);
  in.Expect(")");
  return {.old_name = column.name, .column = column, .keeps_comment = !has_comment, .of_partitioning = true};
}

alter::UnsetProperties ParseUnset(Parser& in, bool of_serde) {
  return {.of_serde = of_serde, .if_exists = in.Accept("if exists"), .names = in.Parenthesized([&](Parser&) {
            return in.String("the name of a property");
          })};
}

std::optional<alter::SetStorage> ParseSetStorage(Parser& in) {
  Storage storage;
  if (in.Accept("set location")) {
    storage.location = ParsePath(in);
  } else if (in.Accept("set serdeproperties")) {
    storage.serde_properties = ParseProperties(in);
  } else if (in.Accept("set serde")) {
    storage.serde = ParseClassName(in);
    ParseSerdeProperties(in, storage);
  } else if (in.Accept("set fileformat")) {
    storage.serde = ParseFileFormat(in, storage);
    if (in.Accept("serde")) storage.serde = ParseClassName(in);
  } else {
    return std::nullopt;
  }
  return alter::SetStorage{std::move(storage)};
}

// Returns the name, and whether it is a role's.
std::pair<std::string, bool> ParseOwner(Parser& in) {
  const bool is_role = in.Accept("role");
  if (!is_role && !in.AcceptAny({"user", "group"})) in.FailExpected("USER or ROLE");
  return {in.AnyName("a name"), is_role};
}

bool SkipStatistics(Parser& in) {
  if (!in.Accept("update statistics")) return false;
  if (in.Accept("for")) {
    in.Accept("column");
    ParseColumnName(in);
  }
  in.Expect("set");
  ParseProperties(in);
  return true;
}

// Passes over a change to what forager does not keep.
bool SkipUnkept(Parser& in) {
  if (in.Accept("skewed by")) {
    SkipSkew(in);
  } else if (in.Accept("set owner")) {
    ParseOwner(in);
  } else if (in.Accept("drop constraint")) {
    in.Name("a constraint's name");
  } else if (in.At("add constraint")) {
    in.Take();
    if (!SkipTableConstraint(in)) in.FailExpected("a constraint");
  } else {
    return in.AcceptAny({"not skewed", "not stored as directories"});
  }
  return true;
}

std::optional<AlterTable::Action> ParseActionOfTableOrView(Parser& in) {
  if (in.Accept("rename to")) return alter::Rename{ParseNewTableName(in)};
  if (in.Accept("set tblproperties")) return alter::SetProperties{ParseProperties(in)};
  if (in.Accept("unset tblproperties")) return ParseUnset(in, false);
  return std::nullopt;
}

std::optional<AlterTable::Action> ParseActionOfWholeTable(Parser& in) {
  if (in.Accept("partition column (")) return ParsePartitionColumn(in);
  if (in.Accept("clustered by")) return alter::SetBuckets{ParseBuckets(in, nullptr)};
  if (in.Accept("not clustered")) return alter::SetBuckets{};
  if (in.Accept("not sorted")) return alter::NotSorted{};
  if (SkipUnkept(in)) return alter::Touch{};
  return ParseActionOfTableOrView(in);
}

[[noreturn]] void FailUnknownAction(const Parser& in, std::string_view statement) {
  if (!in.At(Token::Kind::kWord)) in.FailExpected("an action, such as RENAME or SET");
  const bool two_words = in.AtAny({"add", "drop", "set", "unset", "rename"}) && in.At(Token::Kind::kWord, 1);
  in.FailUnsupported(
      fmt::format("{} ... {}", statement, ToUpper(in.Peek().text + (two_words ? " " + in.Peek(1).text : ""))));
}

// Some actions name their partition after their verb, and put it in `partition`.
AlterTable::Action ParseAction(Parser& in, PartitionSpec& partition) {
  if (in.Accept("add columns")) return ParseAddColumns(in, false);
  if (in.Accept("replace columns")) return ParseAddColumns(in, true);
  if (in.Accept("change")) return ParseChangeColumn(in);
  if (std::optional<alter::SetStorage> set = ParseSetStorage(in)) return std::move(*set);
  if (in.Accept("unset serdeproperties")) return ParseUnset(in, true);
  if (in.Accept("concatenate")) return alter::Concatenate{};
  if (SkipStatistics(in)) return alter::Touch{};
  if (!partition.empty()) {
    if (in.Accept("rename to")) return alter::RenamePartition{ExpectPartition(in, false)};
    FailUnknownAction(in, "ALTER TABLE ... PARTITION");
  }
  if (in.Accept("touch")) {
    partition = ParsePartition(in);
    return alter::Touch{};
  }
  if (in.Accept("exchange")) {
    partition = ExpectPartition(in, false);
    in.Expect("with table");
    return alter::ExchangePartition{ParseTableName(in)};
  }
  if (std::optional<AlterTable::Action> action = ParseActionOfWholeTable(in)) return std::move(*action);
  FailUnknownAction(in, "ALTER TABLE");
}

}  // namespace

Statement::Body ParseAlterTable(Parser& in) {
  AlterTable alter{.table = ParseTableName(in)};
  if (in.AtAny({"partition", "if"}, 1)) {
    if (in.Accept("add")) return ParseAddPartitions(in, alter.table);
    if (in.Accept("drop")) return ParseDropPartitions(in, alter.table);
  }
  if (in.Accept("recover partitions")) return RepairTable{.table = alter.table, .repair = true};
  if (in.At("partition (")) alter.partition = ParsePartition(in);
  alter.position = in.Here();
  alter.action = ParseAction(in, alter.partition);
  if (std::holds_alternative<alter::AddColumns>(alter.action) ||
      std::holds_alternative<alter::ChangeColumn>(alter.action))
    alter.cascade = !in.Accept("restrict") && in.Accept("cascade");
  return alter;
}

Statement::Body ParseAlterView(Parser& in) {
  const TableName name = ParseTableName(in);
  if (in.At("as")) {
    CreateView view{.name = name, .if_taken = CreateView::IfTaken::kReplace, .must_exist = true};
    ParseViewQuery(in, view);
    return view;
  }
  const Position position = in.Here();
  std::optional<AlterTable::Action> action = ParseActionOfTableOrView(in);
  if (!action) FailUnknownAction(in, "ALTER VIEW");
  return AlterTable{.table = name, .of_view = true, .position = position, .action = std::move(*action)};
}

AlterDatabase ParseAlterDatabase(Parser& in) {
  AlterDatabase alter{.name = ParseDatabaseName(in)};
  if (in.Accept("set dbproperties")) {
    alter.properties = ParseProperties(in);
  } else if (in.Accept("set location")) {
    alter.location = ParsePath(in);
  } else if (in.Accept("set owner")) {
    std::tie(alter.owner, alter.owner_is_role) = ParseOwner(in);
  } else {
    FailUnknownAction(in, "ALTER DATABASE");
  }
  return alter;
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
