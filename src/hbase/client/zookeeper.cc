// Every packet is an i32 length and then these fields. Integers are big-endian; "bytes" is an i32 length and the bytes.
//
//   hello      version:i32  last transaction:i64  timeout:i32  session:i64  password:bytes  read-only:u8
//   welcome    version:i32  timeout:i32  session:i64  password:bytes
//   request    id:i32  operation:i32  path:bytes  watch:u8
//   reply      id:i32  transaction:i64  error:i32  and, with no error, data:bytes or an i32 count of names:bytes
#include "hbase/client/zookeeper.h"

#include <algorithm>
#include <array>
#include <optional>

#include "base/bytes.h"
#include "base/text.h"

namespace forager::hbase {
namespace {

constexpr Duration kTimeout(2500);

void AppendBytes(std::string& out, std::string_view bytes) {
  AppendBigEndian<int32_t>(out, bytes.size());
  out += bytes;
}

std::string_view TakeBytes(ByteReader& in) { return in.Take(std::max(0, in.BigEndian<int32_t>())); }

class Session {
 public:
  explicit Session(const io::Address& member) : socket_(member, kTimeout) {
    std::string hello(4 + 8, '\0');
    AppendBigEndian<int32_t>(hello, 10'000);
    AppendBigEndian<int64_t>(hello, 0);
    AppendBytes(hello, std::string(16, '\0'));
    Send(hello + '\0');
    Receive();
  }

  std::optional<std::string> Data(std::string_view path) {
    std::optional<ByteReader> reply = Ask(kGetData, path);
    return reply ? std::optional<std::string>(TakeBytes(*reply)) : std::nullopt;
  }

  std::vector<std::string> Children(std::string_view path) {
    std::vector<std::string> names;
    std::optional<ByteReader> reply = Ask(kGetChildren, path);
    for (int count = reply ? reply->BigEndian<int32_t>() : 0; count > 0; --count) names.emplace_back(TakeBytes(*reply));
    return names;
  }

  // Saves the server from waiting for the session to expire.
  void Close() {
    Send(Request(kCloseSession));
    Receive();
  }

 private:
  enum Operation { kGetData = 4, kGetChildren = 8, kCloseSession = -11 };

  std::string Request(Operation operation) {
    std::string request;
    AppendBigEndian<int32_t>(request, ++last_id_);
    AppendBigEndian<int32_t>(request, operation);
    return request;
  }

  // Nothing if there is no such znode.
  std::optional<ByteReader> Ask(Operation operation, std::string_view path) {
    constexpr int kNoNode = -101;
    constexpr int kNoAuthority = -102;
    std::string request = Request(operation);
    AppendBytes(request, path);
    Send(request + '\0');
    ByteReader reply = Receive();
    reply.Take(4 + 8);
    const auto error = reply.BigEndian<int32_t>();
    if (error == kNoNode) return std::nullopt;
    if (error == kNoAuthority) Fail("it denies access to {}", path);
    if (error != 0) Fail("it answered error {} for {}", error, path);
    return reply;
  }

  void Send(std::string_view packet) {
    std::string length;
    AppendBigEndian<int32_t>(length, packet.size());
    socket_.Send(length, packet, kTimeout);
  }

  ByteReader Receive() {
    constexpr uint32_t kLargestPacket = 4 << 20;
    std::array<char, 4> length{};
    socket_.Receive(length, kTimeout);
    const auto size = LoadBigEndian<uint32_t>(length.data());
    if (size > kLargestPacket) Fail("it is no ZooKeeper: its answer starts with {}", Quote({length.data(), 4}));
    packet_.resize(size);
    socket_.Receive(packet_, kTimeout);
    return ByteReader(packet_);
  }

  io::Socket socket_;
  int32_t last_id_ = 0;
  std::string packet_;
};

std::string Quorum(const Settings& settings) {
  // The settings of a standalone HBase leave the quorum out.
  const bool standalone = settings.Has("hbase.rootdir") || settings.Has("hbase.cluster.distributed") ||
                          settings.Has("hbase.zookeeper.property.clientPort");
  return settings.Get("hbase.zookeeper.quorum", standalone ? "localhost" : "");
}

std::string ExplainAbsence(Session& session, const std::string& parent, std::string_view node) {
  if (session.Data(parent + "/hbaseid")) {
    return fmt::format("has no {}/{}; check that HBase is running", parent, node);
  }
  std::vector<std::string> roots = session.Children("/");
  std::erase_if(roots, [&](const std::string& root) { return root.find("hbase") == std::string::npos; });
  return fmt::format("has no HBase under {}; check zookeeper.znode.parent{}", parent,
                     roots.empty() ? "" : " (it has /" + Join(roots, ", /") + ")");
}

}  // namespace

ZooKeeper::ZooKeeper(const Settings& settings) : parent_(Trim(settings.Get("zookeeper.znode.parent", "/hbase"))) {
  const int64_t port = settings.GetInt("hbase.zookeeper.property.clientPort", 2181);
  const std::string quorum = Quorum(settings);
  for (const std::string_view member : SplitAt(quorum, ',')) {
    if (Trim(member).empty()) continue;
    members_.push_back(WithContext("hbase.zookeeper.quorum", [&] { return io::Address::Parse(Trim(member), port); }));
  }
  if (members_.empty()) {
    Fail(
        "no HBase cluster is configured; point HBASE_CONF_DIR at the folder with its hbase-site.xml, or SET "
        "hbase.zookeeper.quorum=HOST:PORT");
  }
  while (parent_.ends_with('/')) parent_.pop_back();
  if (!parent_.empty() && !parent_.starts_with('/')) {
    Fail("zookeeper.znode.parent is {}; it must start with a slash", Quote(parent_));
  }
}

std::string ZooKeeper::Read(std::string_view node, Duration patience) {
  std::vector<std::string> faults;
  for (size_t tried = 0, first = preferred_; tried < members_.size(); ++tried) {
    const size_t member = (first + tried) % members_.size();
    std::string absence;
    try {
      Session session(members_[member]);
      const std::optional<std::string> data = session.Data(fmt::format("{}/{}", parent_, node));
      if (!data) absence = ExplainAbsence(session, parent_, node);
      session.Close();
      preferred_ = member;
      if (data) return *data;
    } catch (const Error& error) {
      faults.push_back(fmt::format("{}: {}", members_[member].Text(), error.what()));
      continue;
    }
    throw Transient(fmt::format("ZooKeeper at {} {}", members_[member].Text(), absence), patience);
  }
  throw Transient(fmt::format("cannot reach ZooKeeper at {}; check hbase.zookeeper.quorum and "
                              "hbase.zookeeper.property.clientPort",
                              Join(faults, ", nor at ")),
                  patience);
}

}  // namespace forager::hbase
