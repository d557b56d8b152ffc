// Integers are big-endian. A "delimited" message follows its length as a protobuf varint.
//
//   greeting   | "HBas" | version 0 | 80, for simple authentication | length:u32 | ConnectionHeader |
//   request    | length:u32 | delimited RequestHeader  | delimited message | cell block |
//   reply      | length:u32 | delimited ResponseHeader | delimited message | cell block |
//
// A good greeting gets no reply. A reply with an exception has nothing after its header.
#include "hbase/client/rpc.h"

#include <array>

#include "base/bytes.h"
#include "base/cancel.h"
#include "hbase/client/wire.h"
#include "io/delimited.h"
#include "io/file_system.h"

namespace forager::hbase {
namespace {

using Cause = CallFailure::Cause;

constexpr Duration kFirstContactTimeout(6000);
constexpr Duration kConnectTimeout(5000);
constexpr uint32_t kCallId = 1;
constexpr size_t kLargestHeader = 16 << 20;

Duration Milliseconds(const Settings& settings, std::string_view name, int64_t fallback) {
  const int64_t value = settings.GetInt(name, fallback);
  return Duration(value > 0 ? std::min<int64_t>(value, INT32_MAX) : INT32_MAX);
}

std::string Greeting(Service service, const std::string& user) {
  constexpr std::array kServices = {"ClientService", "AdminService", "MasterService"};
  wire::ConnectionHeader header;
  header.mutable_user()->set_name(user);
  header.set_service(kServices.at(static_cast<size_t>(service)));
  header.set_codec("org.apache.hadoop.hbase.codec.KeyValueCodec");
  // The server chooses its exceptions and replies by the client's version, and insists on every field.
  wire::ConnectionHeader::Version& version = *header.mutable_version();
  version.set_version("2.6.0");
  version.set_url("forager");
  version.set_revision("");
  version.set_user("");
  version.set_date("");
  version.set_checksum("");
  std::string greeting("HBas\0\x50", 6);
  AppendBigEndian<uint32_t>(greeting, header.ByteSizeLong());
  return greeting + header.SerializeAsString();
}

// All of a request but its cells.
std::string Frame(std::string_view method, const Message& request, size_t cell_bytes, Duration timeout) {
  wire::RequestHeader header;
  header.set_call_id(kCallId);
  header.set_method(method);
  header.set_has_message(true);
  header.set_timeout(timeout.count());
  if (cell_bytes != 0) header.mutable_cell_block()->set_length(cell_bytes);
  std::string frame(4, '\0');
  io::AppendDelimited(frame, header);
  io::AppendDelimited(frame, request);
  StoreBigEndian<uint32_t>(frame.data(), frame.size() - 4 + cell_bytes);
  return frame;
}

[[noreturn]] void FailGarbled() { throw io::SocketError("its answer is not in HBase's protocol"); }

}  // namespace

std::string Endpoint::Text() const {
  return fmt::format("the HBase {} {}", service == Service::kMaster ? "master" : "region server", address.Text());
}

Channels::Channels(const Settings& settings)
    : patience_(Milliseconds(settings, "hbase.client.operation.timeout", 300'000)),
      timeout_(Milliseconds(settings, "hbase.rpc.timeout", 60'000)),
      user_(io::UserName()) {
  const std::string authentication = settings.Get("hbase.security.authentication", "simple");
  if (!EqualsIgnoreCase(Trim(authentication), "simple")) {
    Fail("hbase.security.authentication is {}, but forager supports only simple", Quote(authentication));
  }
}

Duration Channels::Timeout(Service service) const {
  return HasAnswered(service) ? timeout_ : std::min(timeout_, kFirstContactTimeout);
}

std::unique_ptr<io::Socket> Channels::Take(const Endpoint& endpoint) {
  const std::lock_guard lock(mutex_);
  while (auto idle = idle_.extract(endpoint)) {
    // An idle connection that can be read has been closed by the server.
    if (!idle.mapped()->IsReadable()) return std::move(idle.mapped());
  }
  return nullptr;
}

std::unique_ptr<io::Socket> Channels::Connect(const Endpoint& endpoint) {
  auto socket = std::make_unique<io::Socket>(endpoint.address, kConnectTimeout);
  socket->Send(Greeting(endpoint.service, user_), {}, kConnectTimeout);
  return socket;
}

void Channels::Return(const Endpoint& endpoint, std::unique_ptr<io::Socket> socket) {
  constexpr size_t kMostIdle = 256;
  (endpoint.service == Service::kMaster ? master_ : region_server_) = true;
  const std::lock_guard lock(mutex_);
  known_hosts_.insert(endpoint.address.host);
  if (idle_.size() < kMostIdle) idle_.emplace(endpoint, std::move(socket));
}

Call::Call(Channels& channels, Endpoint endpoint, std::string_view method, const Message& request,
           std::string_view cells, std::optional<Duration> timeout)
    : channels_(channels),
      endpoint_(std::move(endpoint)),
      timeout_(timeout.value_or(channels.Timeout(endpoint_.service))),
      socket_(channels.Take(endpoint_)) {
  CheckCancelled();
  try {
    if (!socket_) socket_ = channels_.Connect(endpoint_);
    socket_->Send(Frame(method, request, cells.size(), timeout_), cells, timeout_);
  } catch (const io::SocketError& error) {
    FailWith(error, Cause::kElsewhere);
  }
}

void Call::Finish(Message& response, CellBuffer* cells, std::optional<Duration> timeout) {
  timeout_ = timeout.value_or(timeout_);
  wire::ResponseHeader header;
  try {
    std::array<char, 4> length{};
    socket_->Receive(length, timeout_);
    const size_t size = LoadBigEndian<uint32_t>(length.data());
    if (!io::ReceiveDelimited(*socket_, header, std::min(size, kLargestHeader), timeout_)) FailGarbled();
    if (!header.has_exception()) {
      const size_t cell_bytes = header.cell_block().length();
      if (header.call_id() != kCallId || cell_bytes > (cells == nullptr ? 0 : size)) FailGarbled();
      if (!io::ReceiveDelimited(*socket_, response, size, timeout_)) FailGarbled();
      if (cell_bytes != 0) {
        if (cells->storage.size() < cells->size + cell_bytes) cells->storage.resize(cells->size + cell_bytes);
        socket_->Receive({cells->storage.data() + cells->size, cell_bytes}, timeout_);
        cells->size += cell_bytes;
      }
    }
  } catch (const io::SocketError& error) {
    FailWith(error, Cause::kUnknown);
  }
  // An exception under another id is about the connection, which the server then closes.
  if (header.call_id() == kCallId) channels_.Return(endpoint_, std::move(socket_));
  if (!header.has_exception()) return;
  const wire::ResponseHeader::Exception& exception = header.exception();
  ThrowRemote(endpoint_.Text(), exception.class_name(), exception.stack_trace(), exception.do_not_retry());
}

void Call::FailWith(const io::SocketError& error, Cause cause) {
  const std::string failure = fmt::format("cannot reach {}: {}", endpoint_.Text(), error.what());
  if (dynamic_cast<const io::UnknownHost*>(&error) != nullptr) {
    const std::lock_guard lock(channels_.mutex_);
    const bool known = channels_.known_hosts_.contains(endpoint_.address.host);
    throw CallFailure(failure + "; HBase advertises that name, so add it to DNS or /etc/hosts", cause,
                      known ? channels_.patience_ : kFirstContactPatience);
  }
  throw CallFailure(failure + "; check that it is running, and that hbase.zookeeper.quorum names the right cluster",
                    cause, channels_.PatienceWith(endpoint_.service));
}

}  // namespace forager::hbase
