// Where a table's columns lie in its documents: mongo.columns.mapping and the bson.* properties, checked.
#pragma once

#include <string>
#include <vector>

#include "formats/bson/value.h"
#include "types/table.h"
#include "types/zones.h"

namespace forager::formats::bson {

constexpr std::string_view kMappingProperty = "mongo.columns.mapping";
constexpr std::string_view kTypesProperty = "bson.types";
constexpr std::string_view kZoneProperty = "bson.time.zone";
constexpr std::string_view kNullsProperty = "bson.write.nulls";

struct Step {
  std::string key;
  bool exact = true;  // otherwise `key` is in lower case, and stands for any letter case where no field has it as it is
};
using Path = std::vector<Step>;

// What text stands for.
enum class Form {
  kText,
  kObjectId,
  kUuid,
  kDecimal,
  kJson,
  kObjectIdIfHex,  // and otherwise a string
};

// A column, or a part of one.
struct Place {
  std::string name;  // "address.city"
  Type type;
  // From the document, or from the item of the nearest ARRAY or MAP above. The item's own is empty.
  Path path;
  bool mapped = false;  // a rule names it
  Form form = Form::kText;
  std::vector<Place> parts;  // the fields of a STRUCT, the item of an ARRAY, or the value of a MAP
};

struct Layout {
  // Throws an Error.
  static Layout Of(const std::vector<Column>& columns, const Settings& properties);

  // Has writes follow the documents that a collection already holds, where the table leaves it open: their letter case,
  // their ObjectIds and their UUIDs.
  void Imitate(const std::vector<std::string>& documents);

  std::vector<Place> columns;
  absl::TimeZone zone;  // whose clocks a TIMESTAMP or DATE shows
  bool write_nulls = true;
  std::vector<std::string> remarks;  // on rules that name no column
};

// A table's properties, and for those it lacks the mongo.* and bson.* settings of the run.
Settings WithRunDefaults(const Settings& properties, const Settings& settings);

// "address.city"
std::string Dotted(const Path& path);

// Whether `type` is the STRUCT<oid, bsontype> that stands for an ObjectId.
bool IsObjectIdStruct(const Type& type);

// mongo-hadoop's value of `bsontype`, which is not BSON's 7.
constexpr int kObjectIdMark = 8;

}  // namespace forager::formats::bson
