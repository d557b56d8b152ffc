#include <gmock/gmock.h>

#include <filesystem>
#include <fstream>
#include <sstream>

#include "base/context.h"
#include "base/error.h"
#include "base/parallel.h"
#include "catalog/catalog.h"
#include "catalog/sqlite.h"

namespace forager::catalog {
namespace {

using namespace std::string_literals;
using testing::ElementsAre;
using testing::IsEmpty;

auto Refuses(const std::string& message) { return testing::ThrowsMessage<Error>(testing::HasSubstr(message)); }

// The table in version_1.sql.
Table Orders() {
  return {.database = "shop",
          .name = "orders",
          .external = true,
          .columns = {{"id", {.kind = TypeKind::kVarchar, .length = 8}, "key"},
                      {"cost", Type::Struct({"net"}, {Type::Decimal(10, 2)})}},
          .partition_columns = {{"day", {.kind = TypeKind::kDate}}},
          .storage = {"file:/o", "In", "Out", "SerDe", {{"field.delim", ","}}},
          .buckets = Buckets{4, {"id"}, {{"id", true}}},
          .handler = "Handler",
          .properties = {{"comment", "all"}}};
}

void ExpectSame(const Table& a, const Table& b) {
  const auto parts = [](const Table& t) {
    return std::tie(t.database, t.name, t.external, t.columns, t.partition_columns, t.storage, t.handler, t.properties,
                    t.buckets->count, t.buckets->columns, t.buckets->sorted_by.at(0).name,
                    t.buckets->sorted_by[0].descending);
  };
  EXPECT_TRUE(parts(a) == parts(b));
}

class EmbeddedCatalogTest : public testing::Test {
 protected:
  void Restore(const std::string& dump) const {
    std::stringstream sql;
    sql << std::ifstream("tests/unit/catalog/" + dump).rdbuf();
    ASSERT_FALSE(sql.str().empty()) << "run the tests from the root of the repository";
    Sqlite(file).RunScript(sql.str());
  }

  SpillFolder scratch{testing::TempDir()};
  std::string folder = scratch.Path();
  std::string file = folder + "/_catalog.sqlite";
  std::unique_ptr<Catalog> catalog = OpenEmbeddedCatalog(folder);
  Table table = {.database = "default", .name = "t"};
};

TEST_F(EmbeddedCatalogTest, MakesNothingUntilTheFirstChange) {
  const auto fresh = OpenEmbeddedCatalog(folder + "/a/b");
  EXPECT_THAT(fresh->ListDatabases(), ElementsAre("default"));
  EXPECT_TRUE(fresh->FindDatabase("default"));
  EXPECT_FALSE(fresh->FindTable("default", "t"));
  EXPECT_TRUE(std::filesystem::is_empty(folder));
  OpenEmbeddedCatalog(folder + "/a/b")->AddTable(table);
  EXPECT_THAT(fresh->ListTables("default"), ElementsAre("t"));
}

TEST_F(EmbeddedCatalogTest, KeepsAnyBytes) {
  Table orders = Orders();
  orders.storage.serde_properties = {{"field.delim", "\xFE"}, {"a\0b"s, "\0"s}, {"", ""}};
  catalog->AddDatabase({"shop", "file:/\xFF"});
  catalog->AddTable(orders);
  const std::vector<Partition> partitions = {{.values = {"a\0b"s}}, {.values = {"a\0c"s}}};
  catalog->AddPartitions(orders, partitions);
  const auto reopened = OpenEmbeddedCatalog(folder);
  ExpectSame(reopened->FindTable("shop", "orders").value(), orders);
  EXPECT_EQ(reopened->FindDatabase("shop")->location, "file:/\xFF");
  EXPECT_EQ(reopened->ListPartitions(orders).at(1).values, partitions[1].values);
}

TEST_F(EmbeddedCatalogTest, OpensVersionOne) {
  Restore("version_1.sql");
  EXPECT_EQ(catalog->FindDatabase("shop"), (Database{"shop", "hdfs://nn/shop"}));
  ExpectSame(catalog->FindTable("shop", "orders").value(), Orders());
  const Partition partition = catalog->ListPartitions(Orders()).at(0);
  EXPECT_THAT(partition.values, ElementsAre("2024-02-29"));
  EXPECT_EQ(partition.storage, (Storage{"file:/o/p", "In", "Out"}));
  EXPECT_FALSE(catalog->PendingMove());
  EXPECT_EQ(Sqlite(file).Run("PRAGMA user_version")[0][0], "1");
}

TEST_F(EmbeddedCatalogTest, UpgradesVersionOneAtItsFirstChange) {
  Restore("version_1.sql");
  const auto reader = OpenEmbeddedCatalog(folder);
  ASSERT_TRUE(reader->FindDatabase("shop"));
  const Database shop = {"shop", "hdfs://nn/shop", "goods", "ann", true, {{"k", "v"}}};
  catalog->ReplaceDatabase(shop);
  EXPECT_EQ(Sqlite(file).Run("PRAGMA user_version")[0][0], "2");
  EXPECT_EQ(reader->FindDatabase("shop"), shop);
  ExpectSame(reader->FindTable("shop", "orders").value(), Orders());
  EXPECT_EQ(reader->ListPartitions(Orders()).size(), 1);
}

TEST_F(EmbeddedCatalogTest, OpensVersionTwo) {
  Restore("version_2.sql");
  EXPECT_EQ(catalog->FindDatabase("shop"), (Database{"shop", "", "goods", "ann", true, {{"k", "v"}}}));
  const ViewDefinition view = catalog->FindTable("shop", "v").value().view.value();
  EXPECT_EQ(view.query + " in " + view.database, "select 1 in default");
  EXPECT_THAT(view.columns, ElementsAre("_c0"));
  EXPECT_EQ(catalog->PendingMove(), (Move{{"shop", "a", {"1"}, "file:/a"}, {"shop", "b", {"2"}, "file:/b"}}));
}

TEST_F(EmbeddedCatalogTest, UndoesAllOfAFailedGroupOfChanges) {
  const auto add_twice = [&] {
    catalog->AddTable(table);
    catalog->AddTable(table);
  };
  EXPECT_THAT([&] { catalog->Atomically(add_twice); }, Refuses("already exists"));
  EXPECT_THAT(catalog->ListTables("default"), IsEmpty());
}

TEST_F(EmbeddedCatalogTest, RefusesFilesThatItCannotRead) {
  const auto find = [&] { OpenEmbeddedCatalog(folder)->FindTable("default", "t"); };
  catalog->AddTable(table);
  Sqlite(file).Run("UPDATE tables SET definition = '1:0,99:x'");
  EXPECT_THAT(find, Refuses("a definition is damaged"));
  Sqlite(file).Run("PRAGMA user_version = 3");
  EXPECT_THAT(find, Refuses("has format version 3"));
  Sqlite(file).RunScript("PRAGMA user_version = 0; PRAGMA application_id = 0");
  EXPECT_THAT(find, Refuses("is not a forager catalog"));
  std::ofstream(file) << std::string(200, 'x');
  EXPECT_THAT(find, Refuses("is not a forager catalog"));
}

TEST_F(EmbeddedCatalogTest, RefusesChangesThatDoNotFit) {
  EXPECT_THAT([&] { catalog->AddTable(Orders()); }, Refuses("database shop does not exist"));
  EXPECT_THAT([&] { catalog->ReplaceTable(table); }, Refuses("table t does not exist"));
  EXPECT_THAT([&] { catalog->AddDatabase({"default"}); }, Refuses("already exists"));
  EXPECT_THAT([&] { catalog->RemoveDatabase("default"); }, Refuses("cannot be dropped"));
  catalog->AddDatabase({"shop"});
  catalog->AddTable(Orders());
  EXPECT_THAT([&] { catalog->AddTable(Orders()); }, Refuses("table shop.orders already exists"));
  EXPECT_THAT([&] { catalog->RemoveDatabase("shop"); }, Refuses("still has tables"));
  catalog->RemoveTable(Orders());
  catalog->RemoveDatabase("shop");
  EXPECT_THAT(catalog->ListDatabases(), ElementsAre("default"));
}

TEST_F(EmbeddedCatalogTest, PartitionsOutliveAReplacementButNotARemoval) {
  catalog->AddTable(table);
  catalog->AddPartitions(table, std::vector<Partition>{{{"b", "1"}, {"old"}}, {{"aa", "2"}}, {{"c", "3"}}});
  catalog->AddPartitions(table, std::vector<Partition>{{{"b", "1"}, {"new"}}});
  catalog->RemovePartitions(table, std::vector<Partition>{{{"c", "3"}}, {{"none", "0"}}});
  table.external = true;
  catalog->ReplaceTable(table);
  EXPECT_TRUE(catalog->FindTable("default", "t")->external);
  const std::vector<Partition> partitions = catalog->ListPartitions(table);
  ASSERT_EQ(partitions.size(), 2);
  EXPECT_EQ(partitions[0].values[0] + " " + partitions[1].storage.location, "aa old");
  catalog->RemoveTable(table);
  catalog->AddTable(table);
  EXPECT_THAT(catalog->ListPartitions(table), IsEmpty());
}

TEST_F(EmbeddedCatalogTest, HoldsManyPartitions) {
  std::vector<Partition> partitions(100'000, {.storage = Orders().storage});
  for (size_t i = 0; i < partitions.size(); ++i) partitions[i].values = {std::to_string(i)};
  catalog->AddTable(table);
  catalog->AddPartitions(table, partitions);
  catalog->RemovePartitions(table, std::span(partitions).first(40'000));
  EXPECT_EQ(catalog->ListPartitions(table).size(), 60'000);
}

TEST_F(EmbeddedCatalogTest, ConnectionsThatStartTogetherLoseNothing) {
  constexpr size_t kWriters = 8;
  ParallelFor(kWriters, kWriters, [&](size_t index) {
    OpenEmbeddedCatalog(folder + "/new")->AddTable({.database = "default", .name = std::to_string(index)});
  });
  EXPECT_EQ(OpenEmbeddedCatalog(folder + "/new")->ListTables("default").size(), kWriters);
}

}  // namespace
}  // namespace forager::catalog
