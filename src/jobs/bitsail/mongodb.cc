#include "jobs/storage/mongodb.h"

#include "base/text.h"
#include "hiveql/printing.h"
#include "jobs/bitsail/bitsail.h"

namespace forager::jobs::bitsail {
namespace {

// The writer's keys for hosts have a prefix.
MongoAddress AddressOf(const Node& side, const std::string& prefix) {
  const std::string_view mode =
      side.Choice("client_mode", "", {"host_with_credential", "host_without_credential", "url"});
  for (const char* key : {"hosts_str", "host", "port"}) side.Find(prefix + key);
  side.Ignore({"user_name", "password", "auth_db_name"});
  const Node* url = side.Find("mongo_url");
  MongoAddress address;
  if (mode == "url" || (mode.empty() && url != nullptr)) {
    address = MongoAddress::FromUri(side["mongo_url"]);
  } else {
    const Node* list = side.Find(prefix + "hosts_str");
    address.SetHosts(list != nullptr ? *list : side[prefix + "host"]);
    if (list == nullptr) address.hosts += fmt::format(":{}", side[prefix + "port"].Integer(1, UINT16_MAX));
    if (mode != "host_without_credential")
      address.SetLogin(side.Find("user_name"), side.Find("password"), side.Text("auth_db_name", ""));
  }
  address.database = side["db_name"].Text();
  address.collection = side["collection_name"].Text();
  for (const auto& [key, option] : {std::pair("connect_timeout_ms", "connectTimeoutMS"),
                                    {"socket_timeout_ms", "socketTimeoutMS"},
                                    {"write_concern", "w"}}) {
    if (const int64_t value = side.Integer(key, 0); value > 0)
      address.options.push_back(fmt::format("{}={}", option, value));
  }
  return address;
}

// The mode `insert` replaces the documents that have one value in a field of their own.
void AddPartition(const Node& side, MongoTable& table, const Conversions& conversions) {
  const std::string& name = side["partition_key"].Text();
  const Node& value = side["partition_value"];
  const bool is_number = side["partition_pattern_format"].Text() == "yyyyMMdd";
  const Field text = {name, Kind::kText, hiveql::ToLiteral(value.Text())};
  table.Write(name, is_number ? ColumnType{"bigint", Kind::kLong} : ColumnType{"string", Kind::kText}, text,
              conversions);
  const std::string json = is_number                     ? std::to_string(value.Integer())
                           : value.Is(Node::Kind::kText) ? value.Json()
                                                         : '"' + value.Text() + '"';
  table.DeleteFirst(JsonPair(name, JsonPair("$eq", json)));
}

}  // namespace

Source ReadMongoDb(const Node& side, Translation& translation) {
  side.Ignore({"split_pk", "split_key", "split_mode", "reader_fetch_size"});
  MongoTable table(AddressOf(side, ""), translation);
  table.SetFilter(side.Find("filter"));
  Source source;
  for (const Node& column : side["columns"].Items())
    source.fields.push_back(table.Read(column["name"], TypeOf(column)));
  source.table = std::move(table).FinishSource();
  return source;
}

Target WriteMongoDb(const Node& side, Record record, Translation& translation) {
  side.Ignore({"batch_size", "max_wait_time_ms", "max_connection_per_host",
               "threads_allowed_to_block_for_connection_multiplier", "unique_key", "partition_key", "partition_value",
               "partition_pattern_format"});
  MongoTable table(AddressOf(side, "mongo_"), translation);
  const Node* pattern = side.Find("date_format_pattern");
  Conversions conversions = translation.conversions.WithPattern(pattern);
  if (const Node* zone = side.Find("date_time_zone"); zone != nullptr || pattern != nullptr)
    conversions.zone = zone != nullptr ? ZoneOf(*zone) : "GMT+8";
  for (size_t i = 0; const Node& column : PairedColumns(side["columns"], record)) {
    table.Write(column["name"].Text(), TypeOf(column), record[i++], conversions);
  }
  table.DeleteFirst(side.Find("pre_sql"));
  if (side.Choice("write_mode", "overwrite", {"overwrite", "insert"}) == "insert") {
    AddPartition(side, table, conversions);
  } else {
    table.ReplaceBy(side, side.Text("unique_key", "_id"));
  }
  return std::move(table).FinishTarget();
}

}  // namespace forager::jobs::bitsail
