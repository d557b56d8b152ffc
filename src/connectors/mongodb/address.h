// Where a table's collection is, and the settings that go with it.
#pragma once

#include <string>

#include "types/table.h"

namespace forager::connectors::mongodb {

struct Address {
  // mongodb://[user:password@]hosts/database.collection[?options]. Throws an Error, which shows no password.
  static Address Parse(std::string_view uri);

  // "database.collection"
  std::string Name() const { return database + "." + collection; }

  std::string server;  // the URI without the collection
  std::string database;
  std::string collection;
};

// The table's properties, over those of the file at mongo.properties.path, over the run's mongo.* settings.
Settings OptionsOf(const Table& table, const Settings& settings);

// By mongo.uri, with the user of mongo.auth.uri if that has none.
Address AddressOf(const Settings& options);

}  // namespace forager::connectors::mongodb
