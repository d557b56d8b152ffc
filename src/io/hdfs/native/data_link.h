// One operation on one DataNode. Integers are big-endian.
//
//   request   | version 28:u16 | operation:u8 | delimited message |
//   reply     | delimited OperationReply |
//   packet    | p:u32 | h:u16 | PacketHeader | checksums | data |     p counts itself, the checksums and the data
//
// A block is read or written as packets, of which the last is empty. Each that is written gets an Acknowledgement.
#pragma once

#include <memory>
#include <string>

#include "io/checksums.h"
#include "io/hdfs/native/client.h"
#include "io/hdfs/native/wire.pb.h"

namespace forager::io {

// Failures are SocketErrors.
class DataLink {
 public:
  enum Operation : uint8_t { kWrite = 80, kRead = 81 };

  DataLink(NativeClient& client, const wire::DataNode& node, const wire::BlockToken& token, Duration timeout);

  wire::OperationReply Begin(Operation operation, const NativeClient::Message& request);

  void Send(const NativeClient::Message& message);
  void Receive(NativeClient::Message& message);
  bool HasNews() const { return stream_->IsReadable(); }

  void SendPacket(const wire::PacketHeader& header, const ChunkChecksums& checksums, std::string_view data);

  // Returns the data, checked, which stays valid until the next call.
  std::string_view ReceivePacket(wire::PacketHeader& header, const ChunkChecksums& checksums);

 private:
  std::unique_ptr<Stream> stream_;
  Duration timeout_;
  std::string packet_;
};

Address AddressOf(const wire::DataNode& node, bool by_host_name);

wire::OperationHeader HeaderFor(const wire::LocatedBlock& located, const NativeClient& client);

// Throws an Error for a kind that forager does not have.
ChunkChecksums ChecksumsOf(uint32_t type, uint32_t chunk);

}  // namespace forager::io
