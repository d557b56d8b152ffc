#pragma once

#include <deque>
#include <optional>
#include <string>
#include <vector>

#include "io/hdfs/native/data_link.h"

namespace forager::io {

// The DataNode at this place in a pipeline has failed.
struct NodeFailure : Error {
  NodeFailure(int index, const std::string& message) : Error(message), index(index) {}

  int index;
};

// Writes one block through its chain of DataNodes. Packets are kept until all nodes have them. When a node fails, the
// rest take the block on under a new generation, and the NameNode later makes up for the lost replica.
class Pipeline {
 public:
  // Throws NodeFailure. Nodes that fail later are added to `failed`. Both references outlive the pipeline.
  Pipeline(NativeClient& client, wire::LocatedBlock located, ChunkChecksums checksums,
           std::vector<wire::DataNode>& failed);

  // Only the block's last bytes may end within a chunk.
  void Write(std::string_view data);

  // DataNodes hang up on a client that is silent for a minute.
  void KeepAlive();

  // Returns the block once all nodes have finished it.
  wire::Block Close();

  uint64_t Size() const { return sent_; }

 private:
  struct Packet {
    wire::PacketHeader header;
    std::string data;
  };

  void Connect(wire::WriteBlock::Stage stage, uint64_t generation);
  void Send(std::string_view data, bool last, size_t most_in_flight);
  void AwaitAcknowledgements(size_t most_in_flight);
  template <typename Action>
  void Recovering(Action action);
  void Recover(const NodeFailure& failure);
  template <typename Action>
  void BlamingFirstNode(Action action) const;
  [[noreturn]] void Blame(int index, std::string_view reason) const;

  NativeClient& client_;
  wire::LocatedBlock located_;  // its size is what has been acknowledged
  ChunkChecksums checksums_;
  std::vector<wire::DataNode>& failed_;
  std::optional<DataLink> link_;
  std::deque<Packet> in_flight_;
  std::string spare_;
  uint64_t sent_ = 0;
  int64_t next_number_ = 0;
};

}  // namespace forager::io
