// A job's MongoDB collection.
#pragma once

#include "jobs/script.h"

namespace forager::jobs {

struct MongoAddress {
  // Takes the hosts, login and options of a whole URI.
  static MongoAddress FromUri(const Node& uri);

  // From text with commas, or an array.
  void SetHosts(const Node& list);
  void SetLogin(const Node* user, const Node* password, const std::string& source);

  std::string Uri() const;

  std::string scheme = "mongodb://";
  std::string login;  // with its @
  std::string hosts;
  std::vector<std::string> options;
  std::string database;
  std::string collection;
};

// Builds the definition, column by column.
class MongoTable {
 public:
  MongoTable(const MongoAddress& address, Translation& translation);

  // The field at that dotted path.
  Field Read(const Node& name, const ColumnType& type);
  // Its items as text, with `separator` between them.
  Field ReadJoined(const Node& name, const std::string& separator);

  void Write(const std::string& name, const ColumnType& type, const Field& value, const Conversions& conversions);
  // An array of the parts of text.
  void WriteSplit(const std::string& name, const ColumnType& item, const Field& value, const std::string& expression,
                  const Conversions& conversions);

  void SetFilter(const Node* filter);

  // {"type": "drop"}, or "remove" with "json" or "item". The object may be in a string.
  void DeleteFirst(const Node* order);
  void DeleteFirst(std::string filter) { deletions_.push_back(std::move(filter)); }

  // Has rows replace the documents with their values of these fields, which have commas between them.
  void ReplaceBy(const Node& side, const std::string& keys);

  Definition FinishSource() &&;
  Target FinishTarget() &&;

 private:
  std::string Add(const std::string& name, std::string_view type, std::string_view form = "");

  Definition table_;
  Settings paths_;
  Settings forms_;
  std::vector<std::string> values_;
  std::vector<std::string> deletions_;
  bool replaces_ = false;
};

// {"name": value}, where `value` is JSON.
std::string JsonPair(std::string_view name, std::string_view value);

}  // namespace forager::jobs
