// A message is 0x80 0x01 0x00 kind:u8, the method as a string, a number:i32 and a struct.
//
// With SASL, the handshake's messages are status:u8 size:u32 bytes, and every later message is a frame, size:u32 bytes,
// whether or not it is wrapped.
#include "catalog/metastore/connection.h"

#include <algorithm>
#include <array>
#include <utility>

#include "base/text.h"
#include "catalog/metastore/fields.h"
#include "catalog/metastore/options.h"
#include "io/file_system.h"
#include "io/tls/client.h"
#include "io/trust.h"

namespace forager::catalog::metastore {
namespace {

using namespace std::chrono_literals;
namespace kerberos = io::kerberos;

enum class SaslStatus : uint8_t { kStart = 1, kOk = 2, kBad = 3, kError = 4, kComplete = 5 };

constexpr uint32_t kCall = 0x80010001;
constexpr uint32_t kReply = 0x80010002;
constexpr uint32_t kException = 0x80010003;
constexpr uint8_t kTlsAlert = 21;

constexpr size_t kLargestReply = 1 << 30;
constexpr size_t kChunk = 1 << 16;

// A greeting costs the server nothing, so one that is slow shows a dead server long before a call's time is up.
constexpr Duration kGreetingTimeout = 10s;

Duration CallTimeout(const Settings& settings) {
  const Duration timeout = TimeSetting(settings, "hive.metastore.client.socket.timeout", 600s);
  return timeout.count() == 0 ? 24h : timeout;
}

std::unique_ptr<io::Stream> Dial(const io::Address& address, const Settings& settings, Duration timeout) {
  constexpr std::string_view kCompact = "hive.metastore.thrift.compact.protocol.enabled";
  constexpr std::string_view kTls = "hive.metastore.use.SSL";
  constexpr std::string_view kTrustStore = "hive.metastore.truststore.path";
  if (settings.GetBool(kCompact, false)) Fail("forager cannot follow {}=true; use a Metastore without it", kCompact);
  if (!settings.GetBool(kTls, false)) return std::make_unique<io::Socket>(address, timeout);
  const std::string store(Trim(settings.Get(kTrustStore)));
  io::tls::Client tls;
  tls.Trust(store.empty() ? io::TrustedAuthorities(settings) : store,
            settings.Get("hive.metastore.truststore.password"));
  try {
    return tls.Secure(std::make_unique<io::Socket>(address, timeout), address.host, /*checks_host=*/true, timeout);
  } catch (const io::tls::Failure& failure) {
    using Cause = io::tls::Failure::Cause;
    Fail("{}; check {}", failure.what(),
         failure.cause == Cause::kUntrusted   ? kTrustStore
         : failure.cause == Cause::kOtherHost ? kUrisSetting
                                              : kTls);
  }
}

std::unique_ptr<kerberos::SaslClient> MakeSasl(const io::Address& address, const Settings& settings) {
  if (!settings.GetBool(kSaslSetting, false)) return nullptr;
  return std::make_unique<kerberos::SaslClient>(
      kerberos::Credentials::For(settings),
      kerberos::Service::Configured("hive.metastore.kerberos.principal", address.host, settings),
      kerberos::ProtectionWish::Configured("hadoop.rpc.protection", settings));
}

std::string SizeOf(std::string_view bytes) {
  std::string size;
  AppendBigEndian<uint32_t>(size, bytes.size());
  return size;
}

}  // namespace

Connection::Connection(const io::Address& address, const Settings& settings)
    : timeout_(std::min(CallTimeout(settings), kGreetingTimeout)),
      framed_(settings.GetBool("hive.metastore.thrift.framed.transport.enabled", false)),
      sasl_(MakeSasl(address, settings)),
      stream_(Dial(address, settings, timeout_)) {
  sasl_ ? Authenticate() : Introduce(settings);
  timeout_ = CallTimeout(settings);
}

void Connection::Authenticate() {
  const auto send = [&](SaslStatus status, std::string_view bytes) {
    stream_->Send(static_cast<char>(status) + SizeOf(bytes), bytes, timeout_);
  };
  send(SaslStatus::kStart, "GSSAPI");
  send(SaslStatus::kOk, sasl_->Step(""));
  for (bool first = true;; first = false) {
    char byte = 0;
    try {
      stream_->Receive({&byte, 1}, timeout_);
    } catch (const io::SocketError& error) {
      if (!first) throw;
      throw io::SocketError(fmt::format("{}, as one without Kerberos would (see {})", error.what(), kSaslSetting));
    }
    const auto status = static_cast<SaslStatus>(byte);
    if (status < SaslStatus::kOk || status > SaslStatus::kComplete) throw Malformed("its answer is not SASL");
    const std::string challenge = ReceiveFrame();
    if (status == SaslStatus::kBad || status == SaslStatus::kError) sasl_->FailAsRejected(challenge);
    if ((status == SaslStatus::kComplete) != sasl_->IsComplete()) throw Malformed("it broke off SASL's handshake");
    if (sasl_->IsComplete()) break;
    const std::string response = sasl_->Step(challenge);
    send(sasl_->IsComplete() ? SaslStatus::kComplete : SaslStatus::kOk, response);
  }
  framed_ = true;
}

// The Metastore then makes folders in the user's name.
void Connection::Introduce(const Settings& settings) {
  if (settings.GetBool("hive.metastore.execute.setugi", true)) {
    Call("set_ugi", Struct::Of(io::UserName(settings), Texts()));
  } else {
    Call("getVersion", {});
  }
}

Connection::Reply Connection::Call(std::string_view method, const Struct& arguments) {
  std::string message;
  AppendBigEndian<uint32_t>(message, kCall);
  Codec<std::string>::Write(message, method);
  AppendBigEndian<int32_t>(message, ++calls_);
  Codec<Struct>::Write(message, arguments);
  if (sasl_ && sasl_->Wraps()) message = sasl_->Wrap(message);
  stream_->Send(framed_ ? SizeOf(message) : "", message, timeout_);

  reply_.clear();
  taken_ = 0;
  const auto kind = Number<uint32_t>();
  if (!sasl_ && kind >> 24 == static_cast<uint8_t>(SaslStatus::kError))
    Fail("it demands Kerberos; set {}=true, or point HIVE_CONF_DIR at the cluster's hive-site.xml", kSaslSetting);
  if (kind >> 24 == kTlsAlert) Fail("it demands TLS; set hive.metastore.use.SSL=true");
  if (kind != kReply && kind != kException) throw Malformed("its answer is not Thrift");
  Skip(WireType::kString);
  if (Number<int32_t>() != calls_) throw Malformed("it answered another call");
  const size_t start = taken_;
  Skip(WireType::kStruct);
  BytesSource body(std::string_view(reply_).substr(start));
  return {kind == kException, Codec<Struct>::Read(body)};
}

std::string Connection::ReceiveFrame() {
  std::array<char, sizeof(uint32_t)> head{};
  stream_->Receive(head, timeout_);
  const size_t size = BytesSource({head.data(), head.size()}).Size();
  std::string frame;
  while (frame.size() < size) {
    const size_t have = frame.size();
    frame.resize(std::min(size, have + kChunk));
    stream_->Receive(std::span(frame).subspan(have), timeout_);
  }
  return frame;
}

void Connection::ReceiveMore() {
  if (reply_.size() > kLargestReply) throw Malformed("its answer is larger than 1 GB");
  if (framed_) {
    reply_ += sasl_ && sasl_->Wraps() ? sasl_->Unwrap(ReceiveFrame()) : ReceiveFrame();
    return;
  }
  const size_t have = reply_.size();
  reply_.resize(have + kChunk);
  reply_.resize(have + stream_->ReceiveSome(std::span(reply_).subspan(have), timeout_));
}

std::string_view Connection::Take(size_t size) {
  while (reply_.size() - taken_ < size) ReceiveMore();
  return {reply_.data() + std::exchange(taken_, taken_ + size), size};
}

}  // namespace forager::catalog::metastore
