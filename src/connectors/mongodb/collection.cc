#include "connectors/mongodb/collection.h"

#include <mongoc/mongoc.h>

#include <algorithm>

#include "base/cancel.h"
#include "base/text.h"
#include "io/handle.h"
#include "io/trust.h"

namespace forager::connectors::mongodb {
namespace {

using Uri = io::Handle<mongoc_uri_t, mongoc_uri_destroy>;

// A view of bytes as libbson takes them.
class Lent {
 public:
  explicit Lent(Value document) {
    bson_init_static(&document_, reinterpret_cast<const uint8_t*>(document.bytes.data()), document.bytes.size());
  }
  explicit Lent(const Item& document) : Lent(document.View()) {}

  operator const bson_t*() const { return &document_; }  // NOLINT(google-explicit-constructor)

 private:
  bson_t document_;
};

std::string_view BytesOf(const bson_t& document) {
  return {reinterpret_cast<const char*>(bson_get_data(&document)), document.len};
}

// The driver's own log would go to standard error, and may hold the address.
void StartDriver() {
  static std::once_flag once;
  std::call_once(once, [] {
    mongoc_init();
    mongoc_log_set_handler(nullptr, nullptr);
  });
}

// OpenSSL would look where it was built, and not where this machine keeps its authorities.
void TrustSystemAuthorities(mongoc_uri_t* uri) {
  if (!mongoc_uri_get_tls(uri) || mongoc_uri_has_option(uri, MONGOC_URI_TLSCAFILE) ||
      getenv("SSL_CERT_FILE") != nullptr)
    return;
  const std::string file = io::SystemAuthorities();
  if (!file.empty()) mongoc_uri_set_option_as_utf8(uri, MONGOC_URI_TLSCAFILE, file.c_str());
}

Uri ParseUri(const std::string& text) {
  constexpr int32_t kConnectMillis = 5000;
  StartDriver();
  bson_error_t error;
  Uri uri(mongoc_uri_new_with_error(text.c_str(), &error));
  if (!uri) {
    // The driver's reasons quote parts of the address.
    const bool has_secret = text.find('@') != std::string::npos || ToLower(text).find("password") != std::string::npos;
    Fail("mongo.uri is not valid: {}",
         has_secret ? "check its hosts and options; in a password write : as %3A and % as %25" : error.message);
  }
  if (!mongoc_write_concern_is_acknowledged(mongoc_uri_get_write_concern(uri.get()))) {
    Fail("mongo.uri has w=0, with which rows can be lost unnoticed; remove it");
  }
  if (!mongoc_uri_has_option(uri.get(), MONGOC_URI_CONNECTTIMEOUTMS)) {
    mongoc_uri_set_option_as_int32(uri.get(), MONGOC_URI_CONNECTTIMEOUTMS, kConnectMillis);
  }
  if (mongoc_uri_get_appname(uri.get()) == nullptr) mongoc_uri_set_appname(uri.get(), "forager");
  TrustSystemAuthorities(uri.get());
  return uri;
}

bool MayPass(const bson_error_t& error) {
  // Of the network, an election, a shutdown, or a cursor that timed out or was killed.
  constexpr uint32_t kCodes[] = {6, 7, 43, 89, 91, 133, 134, 189, 237, 262, 9001, 10107, 11600, 11602, 13435, 13436};
  if (error.domain == MONGOC_ERROR_SERVER) return std::ranges::count(kCodes, error.code) > 0;
  return error.domain == MONGOC_ERROR_STREAM || error.domain == MONGOC_ERROR_SERVER_SELECTION;
}

}  // namespace

class Collection::Connection {
 public:
  explicit Connection(Collection& owner)
      : owner_(owner), client_(mongoc_client_new_from_uri(ParseUri(owner.address_.server).get())) {
    if (!client_) Fail("mongo.uri asks for what the driver cannot do; check its TLS and authentication options");
    mongoc_client_set_error_api(client_.get(), MONGOC_ERROR_API_VERSION_2);
    collection_.reset(mongoc_client_get_collection(client_.get(), owner.address_.database.c_str(),
                                                   owner.address_.collection.c_str()));
  }

  mongoc_collection_t* Get() const { return collection_.get(); }

  void Check(bool succeeded, const bson_error_t& error) const {
    if (succeeded) {
      owner_.reached_ = true;
      return;
    }
    CheckCancelled();
    std::string_view reason = Trim(error.message);
    if (reason.ends_with('.')) reason.remove_suffix(1);
    // What comes before the list of the servers' own failures speaks of the driver's settings.
    if (const size_t list = reason.find(": [");
        error.domain == MONGOC_ERROR_SERVER_SELECTION && list != std::string_view::npos) {
      reason.remove_prefix(list + 2);
    }
    const std::string message = fmt::format("MongoDB collection {}: {}", owner_.address_.Name(), reason);
    if (MayPass(error) && owner_.reached_) throw Transient(message);
    if (error.domain == MONGOC_ERROR_SERVER) throw ServerError(error.code, message);
    if (error.code == MONGOC_ERROR_CLIENT_AUTHENTICATE)
      Fail("{}; check the user, the password and authSource in mongo.uri", message);
    Fail("{}{}", message, MayPass(error) ? "; check the hosts and the TLS options in mongo.uri" : "");
  }

 private:
  Collection& owner_;
  io::Handle<mongoc_client_t, mongoc_client_destroy> client_;
  io::Handle<mongoc_collection_t, mongoc_collection_destroy> collection_;
};

namespace {

class DriverCursor : public Cursor {
 public:
  DriverCursor(std::shared_ptr<Collection::Connection> connection, mongoc_cursor_t* cursor)
      : connection_(std::move(connection)), cursor_(cursor) {}

  std::string_view Next() override {
    const bson_t* document = nullptr;
    if (mongoc_cursor_next(cursor_.get(), &document)) return BytesOf(*document);
    bson_error_t error;
    connection_->Check(!mongoc_cursor_error(cursor_.get(), &error), error);
    return {};
  }

 private:
  std::shared_ptr<Collection::Connection> connection_;
  io::Handle<mongoc_cursor_t, mongoc_cursor_destroy> cursor_;
};

}  // namespace

Collection::Collection(Address address, const Settings& options)
    : address_(std::move(address)), patience_(std::chrono::seconds(options.GetInt("mongo.retry.seconds", 60))) {
  if (!address_.server.starts_with("mongodb+srv:"))
    ParseUri(address_.server);  // That kind is looked up as it is parsed.
}

Collection::~Collection() = default;

std::shared_ptr<Collection::Connection> Collection::Borrow() {
  const auto give_back = [this](Connection* connection) {
    const std::lock_guard lock(mutex_);
    idle_.emplace_back(connection);
  };
  std::unique_lock lock(mutex_);
  if (idle_.empty()) idle_.push_back(std::make_unique<Connection>(*this));
  Connection* const connection = idle_.back().release();
  idle_.pop_back();
  lock.unlock();
  return {connection, give_back};
}

Item Collection::Ask(const Item& command) {
  return Retry(patience_, [&] {
    const auto connection = Borrow();
    bson_t reply;
    bson_error_t error;
    const bool succeeded =
        mongoc_collection_read_command_with_opts(connection->Get(), Lent(command), nullptr, nullptr, &reply, &error);
    Item answer{Tag::kDocument, std::string(BytesOf(reply))};
    bson_destroy(&reply);
    connection->Check(succeeded, error);
    return answer;
  });
}

std::unique_ptr<Cursor> Collection::Find(const Item& filter, const Item& options) {
  const auto connection = Borrow();
  return std::make_unique<DriverCursor>(
      connection, mongoc_collection_find_with_opts(connection->Get(), Lent(filter), Lent(options), nullptr));
}

std::vector<std::string> Collection::AggregateAll(const std::vector<Item>& pipeline) {
  const Item stages = Item::Array(pipeline);
  const Item options = Item::Document("allowDiskUse", Item::Boolean(true));
  return Retry(patience_, [&] {
    const auto connection = Borrow();
    DriverCursor cursor(connection, mongoc_collection_aggregate(connection->Get(), MONGOC_QUERY_NONE, Lent(stages),
                                                                Lent(options), nullptr));
    std::vector<std::string> documents;
    for (std::string_view next = cursor.Next(); !next.empty(); next = cursor.Next()) documents.emplace_back(next);
    return documents;
  });
}

void Collection::Write(std::span<const WriteOperation> operations) {
  static const Item kUnchecked = Item::Document("validate", Item::Boolean(false));
  static const Item kUpsert = Item::Document({{"validate", Item::Boolean(false)}, {"upsert", Item::Boolean(true)}});
  const auto connection = Borrow();
  const io::Handle<mongoc_bulk_operation_t, mongoc_bulk_operation_destroy> bulk(
      mongoc_collection_create_bulk_operation_with_opts(connection->Get(), nullptr));
  bson_error_t error;
  for (const auto& [document, update, replaces] : operations) {
    const auto upsert =
        replaces ? mongoc_bulk_operation_replace_one_with_opts : mongoc_bulk_operation_update_one_with_opts;
    const bool added =
        update.IsNull() ? mongoc_bulk_operation_insert_with_opts(bulk.get(), Lent(document), Lent(kUnchecked), &error)
                        : upsert(bulk.get(), Lent(document), Lent(update), Lent(kUpsert), &error);
    if (!added) connection->Check(false, error);
  }
  connection->Check(mongoc_bulk_operation_execute(bulk.get(), nullptr, &error) != 0, error);
}

void Collection::Delete(const Item& filter) {
  const auto connection = Borrow();
  bson_error_t error;
  connection->Check(mongoc_collection_delete_many(connection->Get(), Lent(filter), nullptr, nullptr, &error), error);
}

void Collection::Drop() {
  constexpr uint32_t kNamespaceNotFound = 26;
  const auto connection = Borrow();
  bson_error_t error;
  connection->Check(mongoc_collection_drop(connection->Get(), &error) || error.code == kNamespaceNotFound, error);
}

}  // namespace forager::connectors::mongodb
