#include <algorithm>

#include "base/text.h"
#include "connectors/files/listing.h"
#include "connectors/mongodb/survey.h"
#include "formats/bson/collections.h"
#include "formats/bson/dump_stream.h"
#include "formats/damage.h"
#include "infer/documents.h"
#include "infer/infer.h"
#include "types/storage_classes.h"

namespace forager::infer {
namespace {

namespace bson = formats::bson;
namespace mongodb = connectors::mongodb;

// Documents change over a collection's life, so a large file is sampled at several places.
void SampleFile(io::FileSystem& files, const io::FileStatus& file, const std::string& collection, uint64_t count,
                DocumentShapes& shapes) {
  constexpr uint64_t kMostPlaces = 16;
  constexpr uint64_t kLeastGap = 4 << 20;
  const uint64_t places =
      bson::IsSplittable(files, file) ? std::clamp<uint64_t>(file.size / kLeastGap, 1, kMostPlaces) : 1;
  for (uint64_t place = 0; place < places; ++place) {
    const auto stream =
        bson::OpenDump(files, file, file.size * place / places, file.size * (place + 1) / places, collection);
    for (uint64_t left = (count + places - 1) / places; left > 0;) {
      const bson::DumpStream::Documents& documents = stream->Next(left);
      if (documents.bytes.empty()) break;
      uint64_t offset = documents.offset;
      for (const std::string_view document : documents.bytes) {
        formats::Reading(file.path, "document", offset, [&] { shapes.Add(document); });
        offset += document.size();
      }
      left -= documents.bytes.size();
    }
  }
}

// Passwords stay out of the statement, which takes them from the environment.
std::string WithoutPasswords(std::string uri) {
  constexpr std::string_view kKeyOption = "password=";
  const size_t query = std::min(uri.find('?'), uri.size());
  if (const size_t option = ToLower(uri).find(kKeyOption, query); option != std::string::npos) {
    const size_t value = option + kKeyOption.size();
    uri.replace(value, uri.find('&', value) - value, "${env:MONGO_KEY_PASSWORD}");
  }
  const size_t colon = uri.find(':', uri.find("://") + 3);
  const size_t at = uri.rfind('@');
  return at == std::string::npos || colon > at ? uri : uri.replace(colon + 1, at - colon - 1, "${env:MONGO_PASSWORD}");
}

}  // namespace

uint64_t InferFromDump(const Request& request, const Settings& settings, Table& table) {
  if (const size_t at = request.source.find('@');
      at != std::string::npos && request.source.rfind(':', at) != std::string::npos &&
      !request.source.starts_with('/') && !request.source.starts_with("hdfs:") &&
      !request.source.starts_with("file:")) {
    Fail("the source looks like an address with a password; it must then start with mongodb://");
  }
  const std::string location = io::Resolve(request.source, settings);
  const auto files = io::FileSystemFor(location, settings);
  std::optional<std::vector<io::FileStatus>> found = connectors::files::ListDataFiles(*files, location);
  if (!found)
    Fail("{} does not exist; give a dump's path, mongodb://host/database.collection or hbase:TABLE", location);
  const std::vector<io::FileStatus> chosen = bson::ChooseFiles(*files, location, *found, request.collection);
  DocumentShapes shapes;
  for (const io::FileStatus& file : chosen)
    SampleFile(*files, file, request.collection, request.sample / chosen.size() + 1, shapes);
  shapes.Describe(table);

  const std::string_view name = io::BaseName(chosen.size() == 1 ? chosen[0].path : location);
  table.name = request.collection.empty() ? name.substr(0, name.rfind(".bson"))
                                          : request.collection.substr(request.collection.find('.') + 1);
  table.storage.location = location;
  table.storage.serde = kBsonSerDe;
  table.storage.input_format = kBsonInputFormat;
  table.storage.output_format = kBsonOutputFormat;
  if (!request.collection.empty()) table.properties.Set(std::string(bson::kNamespaceProperty), request.collection);
  return shapes.Count();
}

uint64_t InferFromCollection(const Request& request, const Settings& settings, Table& table) {
  using bson::Item;
  constexpr uint64_t kAtOnce = 1000;
  mongodb::Collection collection(WithContext("the source", [&] { return mongodb::Address::Parse(request.source); }),
                                 settings);
  const std::optional<mongodb::Description> description = mongodb::Describe(collection);
  if (!description) mongodb::FailMissing(collection);
  DocumentShapes shapes;
  if (description->has_id_index && mongodb::EstimateCount(collection) > 2 * std::max(request.sample, 10 * kAtOnce)) {
    for (uint64_t asked = 0; asked < request.sample; asked += kAtOnce) {
      const Item size = Item::Document("size", Item::Integer(std::min(kAtOnce, request.sample - asked)));
      for (const std::string& document : collection.AggregateAll({Item::Document("$sample", size)}))
        shapes.Add(document);
    }
  } else {
    const auto cursor = collection.Find(
        Item::Document(), Item::Document("limit", Item::Integer(description->has_id_index ? 0 : request.sample)));
    for (std::string_view document = cursor->Next(); !document.empty(); document = cursor->Next()) shapes.Add(document);
  }
  shapes.Describe(table);
  table.name = collection.Where().collection;
  table.handler = kMongoHandler;
  table.properties.Set("mongo.uri", WithoutPasswords(request.source));
  return shapes.Count();
}

}  // namespace forager::infer
