#include "jobs/storage/mongodb.h"

#include "jobs/datax/datax.h"

namespace forager::jobs::datax {
namespace {

// Of a key that has two names.
const Node* Either(const Node& side, std::string_view usual, std::string_view other) {
  const Node* second = side.Find(other);
  const Node* first = side.Find(usual);
  return first != nullptr ? first : second;
}

MongoAddress AddressOf(const Node& side) {
  const Node* database = Either(side, "dbName", "database");
  MongoAddress address{.database = (database != nullptr ? *database : side["dbName"]).Text(),
                       .collection = side["collectionName"].Text()};
  address.SetHosts(side["address"]);
  address.SetLogin(Either(side, "userName", "username"), Either(side, "userPassword", "password"),
                   side.Text("authDb", ""));
  return address;
}

}  // namespace

Source ReadMongoDb(const Node& side, Translation& translation) {
  MongoTable table(AddressOf(side), translation);
  table.SetFilter(side.Find("query"));
  Source source;
  for (const Node& column : side["column"].Items()) {
    ColumnType type = ColumnType::Of(column["type"]);
    // It only allows dots in the name.
    if (type.name == "json") type = {"string", Kind::kText};
    const std::string separator = column.Text("splitter", "");
    source.fields.push_back(type.name == "array" && !separator.empty() ? table.ReadJoined(column["name"], separator)
                                                                       : table.Read(column["name"], type));
  }
  source.table = std::move(table).FinishSource();
  return source;
}

Target WriteMongoDb(const Node& side, Record record, Translation& translation) {
  MongoTable table(AddressOf(side), translation);
  for (size_t i = 0; const Node& column : PairedColumns(side["column"], record)) {
    const Field& value = record[i++];
    const ColumnType type = ColumnType::Of(column["type"]);
    const std::string expression = column.Text("splitter", "");
    const Node* item = column.Find("itemtype");
    if (type.name == "array" && value.kind != Kind::kJson) {
      if (expression.empty()) column.Refuse("is an array, so it needs a splitter");
      table.WriteSplit(column["name"].Text(),
                       item != nullptr ? ColumnType::Of(*item) : ColumnType{"string", Kind::kText}, value, expression,
                       translation.conversions);
    } else {
      table.Write(column["name"].Text(), type, value, translation.conversions);
    }
  }
  table.DeleteFirst(side.Find("preSql"));
  const Node& mode = side.OrEmpty("writeMode").Object();
  const Node& upsert = side.OrEmpty("upsertInfo");
  mode.Ignore({"replaceKey"});
  upsert.Ignore({"upsertKey"});
  if (upsert.Boolean("isUpsert", false)) table.ReplaceBy(side, upsert["upsertKey"].Text());
  if (mode.Boolean("isReplace", false)) table.ReplaceBy(side, mode["replaceKey"].Text());
  return std::move(table).FinishTarget();
}

}  // namespace forager::jobs::datax
