// Each call has its own connection. Integers are big-endian, and messages are delimited.
//
//   greeting   | "hrpc" | version 9 | 0 | 0, for simple authentication | length:u32 | CallHeader | ConnectionContext |
//   request    | length:u32 | CallHeader | MethodHeader | message |
//   reply      | length:u32 | ReplyHeader | message, unless the header has an exception |
#include "io/hdfs/native/client.h"

#include <array>

#include "base/bytes.h"
#include "base/text.h"
#include "io/delimited.h"
#include "io/file_system.h"
#include "io/hdfs/addresses.h"
#include "io/hdfs/native/wire.pb.h"

namespace forager::io {
namespace {

constexpr std::string_view kProtocol = "org.apache.hadoop.hdfs.protocol.ClientProtocol";
constexpr int32_t kGreetingCall = -3;
constexpr uint32_t kProtobufKind = 2;
constexpr Duration kConnectTimeout(5000);
constexpr size_t kLargestReply = 128 << 20;

std::atomic<bool> all_reachable = true;

wire::CallHeader Header(const std::string& client, int32_t call_id, int32_t retries) {
  wire::CallHeader header;
  header.set_kind(kProtobufKind);
  header.set_operation(0);
  header.set_call_id(call_id);
  header.set_client_id(client);
  header.set_retries(retries);
  return header;
}

template <typename... Messages>
void AppendFrame(std::string& out, const Messages&... messages) {
  std::string body;
  (AppendDelimited(body, messages), ...);
  AppendBigEndian<uint32_t>(out, body.size());
  out += body;
}

bool MayPass(std::string_view exception) {
  return exception.ends_with(".StandbyException") || exception.ends_with(".RetriableException") ||
         exception.ends_with(".NotReplicatedYetException");
}

bool WantsWebHdfs(const Settings& settings) {
  const std::string protocol = ToLower(Trim(settings.Get("forager.hdfs.protocol", "native")));
  if (protocol != "native" && protocol != "webhdfs") {
    Fail("forager.hdfs.protocol is {}; set it to native or webhdfs", Quote(protocol));
  }
  return protocol == "webhdfs" || settings.GetBool("dfs.encrypt.data.transfer", false) ||
         !Trim(settings.Get("dfs.data.transfer.protection")).empty() ||
         !EqualsIgnoreCase(Trim(settings.Get("hadoop.security.authentication", "simple")), "simple");
}

}  // namespace

std::shared_ptr<NativeClient> NativeClient::For(std::string_view authority, const Settings& settings,
                                                Duration timeout) {
  if (WantsWebHdfs(settings)) return nullptr;
  std::vector<Address> name_nodes = FindRpcAddresses(authority, settings);
  return name_nodes.empty() ? nullptr : std::make_shared<NativeClient>(std::move(name_nodes), settings, timeout);
}

NativeClient::NativeClient(std::vector<Address> name_nodes, const Settings& settings, Duration timeout)
    : name_nodes_(std::move(name_nodes)),
      timeout_(timeout),
      uses_host_names_(settings.GetBool("dfs.client.use.datanode.hostname", false)),
      id_(UniqueId()),
      name_("forager_" + id_),
      user_(UserName()) {}

bool NativeClient::Reachable() { return all_reachable; }

std::unique_ptr<Socket> NativeClient::Connect(const Address& address) const {
  const auto start = std::chrono::steady_clock::now();
  try {
    return std::make_unique<Socket>(address, kConnectTimeout);
  } catch (const SocketError&) {
    // A refusal comes at once, and costs nothing to meet again.
    if (std::chrono::steady_clock::now() - start > kConnectTimeout / 5) all_reachable = false;
    throw;
  }
}

void NativeClient::CallOnce(std::string_view method, const Message& request, Message& reply) {
  SendToAny(Frame(next_call_++, 0, method, request), reply);
}

void NativeClient::Call(std::string_view method, const Message& request, Message& reply) {
  const int32_t call_id = next_call_++;
  int32_t retries = 0;
  Retry(timeout_, [&] { SendToAny(Frame(call_id, retries++, method, request), reply); });
}

std::string NativeClient::Frame(int32_t call_id, int32_t retries, std::string_view method,
                                const Message& request) const {
  wire::ConnectionContext context;
  context.mutable_user()->set_name(user_);
  context.set_protocol(kProtocol);
  wire::MethodHeader header;
  header.set_method(method);
  header.set_protocol(kProtocol);
  header.set_version(1);
  std::string frame("hrpc\x09\0\0", 7);
  AppendFrame(frame, Header(id_, kGreetingCall, -1), context);
  AppendFrame(frame, Header(id_, call_id, retries), header, request);
  return frame;
}

void NativeClient::SendToAny(const std::string& frame, Message& reply) {
  std::vector<std::string> failures;
  for (size_t tried = 0, first = active_; tried < name_nodes_.size(); ++tried) {
    const size_t index = (first + tried) % name_nodes_.size();
    try {
      SendTo(name_nodes_[index], frame, reply);
      active_ = index;
      return;
    } catch (const SocketError& error) {
      failures.push_back(fmt::format("cannot reach the NameNode {}: {}", name_nodes_[index].Text(), error.what()));
    } catch (const Transient& error) {
      failures.emplace_back(error.what());
    }
  }
  throw Transient(Join(failures, "; "));
}

void NativeClient::SendTo(const Address& address, const std::string& frame, Message& reply) const {
  const std::unique_ptr<Socket> socket = Connect(address);
  socket->Send(frame, {}, timeout_);
  std::array<char, 4> length{};
  socket->Receive(length, timeout_);
  wire::ReplyHeader header;
  const bool understood = ReceiveDelimited(*socket, header, kLargestReply, timeout_) && header.has_status() &&
                          (header.status() != 0 || ReceiveDelimited(*socket, reply, kLargestReply, timeout_));
  if (!understood) throw SocketError("its answer is not in Hadoop's protocol");
  if (header.status() == 0) return;
  const std::string refusal =
      fmt::format("the NameNode {} answers: {}", address.Text(), Trim(SplitAt(header.message(), '\n').front()));
  if (MayPass(header.exception())) throw Transient(refusal);
  throw Error(refusal);
}

}  // namespace forager::io
