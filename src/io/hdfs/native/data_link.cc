#include "io/hdfs/native/data_link.h"

#include <array>

#include "base/bytes.h"
#include "io/delimited.h"
#include "io/hdfs/native/transfer_sasl.h"

namespace forager::io {
namespace {

constexpr uint16_t kVersion = 28;
constexpr size_t kLargestMessage = 1 << 20;
constexpr size_t kLargestPacket = 16 << 20;

[[noreturn]] void FailGarbled() { throw SocketError("its answer is not in HDFS's protocol"); }

}  // namespace

DataLink::DataLink(NativeClient& client, const wire::DataNode& node, const wire::BlockToken& token, Duration timeout)
    : stream_(ConnectToDataNode(client, AddressOf(node, client.UsesHostNames()), token)), timeout_(timeout) {}

wire::OperationReply DataLink::Begin(Operation operation, const NativeClient::Message& request) {
  std::string bytes;
  AppendBigEndian<uint16_t>(bytes, kVersion);
  AppendBigEndian<uint8_t>(bytes, operation);
  AppendDelimited(bytes, request);
  stream_->Send(bytes, {}, timeout_);
  wire::OperationReply reply;
  Receive(reply);
  if (!reply.has_status()) FailGarbled();
  return reply;
}

void DataLink::Send(const NativeClient::Message& message) {
  std::string bytes;
  AppendDelimited(bytes, message);
  stream_->Send(bytes, {}, timeout_);
}

void DataLink::Receive(NativeClient::Message& message) {
  if (!ReceiveDelimited(*stream_, message, kLargestMessage, timeout_)) FailGarbled();
}

void DataLink::SendPacket(const wire::PacketHeader& header, const ChunkChecksums& checksums, std::string_view data) {
  std::string head;
  AppendBigEndian<uint32_t>(head, 4 + checksums.SizeFor(data.size()) + data.size());
  AppendBigEndian<uint16_t>(head, header.ByteSizeLong());
  stream_->Send(head + header.SerializeAsString() + checksums.Of(data), data, timeout_);
}

std::string_view DataLink::ReceivePacket(wire::PacketHeader& header, const ChunkChecksums& checksums) {
  std::array<char, 4 + 2> lengths{};
  stream_->Receive(lengths, timeout_);
  const size_t payload = LoadBigEndian<uint32_t>(lengths.data()) - size_t{4};
  const size_t header_size = LoadBigEndian<uint16_t>(&lengths[4]);
  if (payload > kLargestPacket) FailGarbled();
  packet_.resize(std::max(packet_.size(), header_size + payload));
  stream_->Receive({packet_.data(), header_size + payload}, timeout_);

  ByteReader in({packet_.data(), header_size + payload});
  if (!header.ParseFromString(in.Take(header_size)) || header.size() < 0) FailGarbled();
  if (payload != checksums.SizeFor(header.size()) + header.size()) FailGarbled();
  const std::string_view stored = in.Take(payload - header.size());
  if (stored != checksums.Of(in.Rest())) throw SocketError("a checksum is wrong");
  return in.Rest();
}

Address AddressOf(const wire::DataNode& node, bool by_host_name) {
  return {by_host_name ? node.id().host() : node.id().ip(), static_cast<uint16_t>(node.id().port())};
}

wire::OperationHeader HeaderFor(const wire::LocatedBlock& located, const NativeClient& client) {
  wire::OperationHeader header;
  *header.mutable_base()->mutable_block() = located.block();
  *header.mutable_base()->mutable_token() = located.token();
  header.set_client(client.Name());
  return header;
}

ChunkChecksums ChecksumsOf(uint32_t type, uint32_t chunk) {
  if ((type != ChunkChecksums::kCrc32 && type != ChunkChecksums::kCrc32c) || chunk == 0) {
    Fail("HDFS uses checksums of type {} over {} bytes", type, chunk);
  }
  return {static_cast<ChunkChecksums::Type>(type), chunk};
}

}  // namespace forager::io
