#include "io/hdfs/native/pipeline.h"

#include <algorithm>
#include <utility>

namespace forager::io {
namespace {

constexpr size_t kPacketsInFlight = 6;
constexpr int64_t kHeartbeatNumber = -1;
// Each node waits this much longer than the next, so that the one before a silent node is the first to speak.
constexpr Duration kPatiencePerNode(5000);

wire::PacketHeader PacketHeader(uint64_t offset, int64_t number, bool last, size_t size) {
  wire::PacketHeader header;
  header.set_offset(offset);
  header.set_number(number);
  header.set_last(last);
  header.set_size(size);
  return header;
}

// Old NameNodes leave some of a block's lists empty.
template <typename List>
void EraseAt(List& list, int index) {
  if (index < list.size()) list.erase(list.begin() + index);
}

}  // namespace

Pipeline::Pipeline(NativeClient& client, wire::LocatedBlock located, ChunkChecksums checksums,
                   std::vector<wire::DataNode>& failed)
    : client_(client), located_(std::move(located)), checksums_(checksums), failed_(failed) {
  if (located_.nodes().empty()) Fail("the NameNode names no DataNode for a new block");
  BlamingFirstNode([&] { Connect(wire::WriteBlock::CREATE, 0); });
}

void Pipeline::Write(std::string_view data) { Send(data, /*last=*/false, kPacketsInFlight); }

void Pipeline::KeepAlive() {
  Recovering([&] {
    link_->SendPacket(PacketHeader(0, kHeartbeatNumber, false, 0), checksums_, {});
    AwaitAcknowledgements(0);
  });
}

wire::Block Pipeline::Close() {
  Recovering([&] { AwaitAcknowledgements(0); });
  Send({}, /*last=*/true, 0);
  return located_.block();
}

void Pipeline::Connect(wire::WriteBlock::Stage stage, uint64_t generation) {
  wire::WriteBlock request;
  *request.mutable_header() = HeaderFor(located_, client_);
  request.set_stage(stage);
  request.set_pipeline_size(located_.nodes_size());
  request.set_bytes_acknowledged(located_.block().size());
  request.set_bytes_sent(sent_);
  request.set_generation(generation);
  request.mutable_checksums()->set_type(checksums_.type);
  request.mutable_checksums()->set_chunk(checksums_.chunk);
  EraseAt(*request.mutable_further_nodes() = located_.nodes(), 0);
  EraseAt(*request.mutable_further_storage_types() = located_.storage_types(), 0);
  EraseAt(*request.mutable_further_storage_ids() = located_.storage_ids(), 0);
  if (!located_.storage_types().empty()) request.set_storage_type(located_.storage_types(0));
  if (!located_.storage_ids().empty()) request.set_storage_id(located_.storage_ids(0));

  link_.emplace(client_, located_.nodes(0), located_.token(),
                client_.Timeout() + kPatiencePerNode * located_.nodes_size());
  const wire::OperationReply reply = link_->Begin(DataLink::kWrite, request);
  if (reply.status() == 0) return;
  const auto& nodes = located_.nodes();
  const auto named = std::ranges::find_if(nodes, [&](const wire::DataNode& node) {
    return AddressOf(node, /*by_host_name=*/false).Text() == reply.first_bad_node();
  });
  Blame(named == nodes.end() ? 0 : named - nodes.begin(), "it does not take the block");
}

void Pipeline::Send(std::string_view data, bool last, size_t most_in_flight) {
  Packet& packet = in_flight_.emplace_back(PacketHeader(sent_, next_number_++, last, data.size()), std::move(spare_));
  packet.data = data;
  sent_ += data.size();
  Recovering([&] { link_->SendPacket(packet.header, checksums_, packet.data); });
  Recovering([&] { AwaitAcknowledgements(most_in_flight); });
}

void Pipeline::AwaitAcknowledgements(size_t most_in_flight) {
  while (in_flight_.size() > most_in_flight || (!in_flight_.empty() && link_->HasNews())) {
    wire::Acknowledgement reply;
    link_->Receive(reply);
    for (int node = 0; node < located_.nodes_size(); ++node) {
      if (node >= reply.statuses_size() || reply.statuses(node) != 0) Blame(node, "it did not store a packet");
    }
    if (reply.number() == kHeartbeatNumber) continue;
    Packet& packet = in_flight_.front();
    if (reply.number() != packet.header.number()) Blame(0, "it acknowledges packets out of order");
    located_.mutable_block()->set_size(packet.header.offset() + packet.data.size());
    spare_ = std::move(packet.data);
    in_flight_.pop_front();
  }
}

// A recovery ends with no packet in flight, which is all that any action is for.
template <typename Action>
void Pipeline::Recovering(Action action) {
  std::optional<NodeFailure> failure;
  do {
    try {
      return BlamingFirstNode([&] { failure ? Recover(*failure) : action(); });
    } catch (const NodeFailure& latest) {
      failure = latest;
    }
  } while (located_.nodes_size() > 1);
  Fail("{}, and no other has the block", failure->what());
}

void Pipeline::Recover(const NodeFailure& failure) {
  link_.reset();
  failed_.push_back(located_.nodes(failure.index));
  EraseAt(*located_.mutable_nodes(), failure.index);
  EraseAt(*located_.mutable_storage_types(), failure.index);
  EraseAt(*located_.mutable_storage_ids(), failure.index);

  wire::NewGenerationRequest request;
  *request.mutable_block() = located_.block();
  request.set_client(client_.Name());
  wire::BlockReply renewed;
  client_.Call("updateBlockForPipeline", request, renewed);
  const uint64_t generation = renewed.located().block().generation();
  *located_.mutable_token() = renewed.located().token();
  const bool closing = !in_flight_.empty() && in_flight_.front().header.last();
  Connect(closing ? wire::WriteBlock::CLOSE_RECOVERY : wire::WriteBlock::STREAMING_RECOVERY, generation);

  wire::UpdatePipelineRequest update;
  update.set_client(client_.Name());
  *update.mutable_old_block() = located_.block();
  located_.mutable_block()->set_generation(generation);
  *update.mutable_new_block() = located_.block();
  for (const wire::DataNode& node : located_.nodes()) *update.add_nodes() = node.id();
  *update.mutable_storage_ids() = located_.storage_ids();
  wire::Opaque nothing;
  client_.Call("updatePipeline", update, nothing);

  if (closing) in_flight_.clear();  // That kind of recovery finishes the block.
  for (const Packet& packet : in_flight_) link_->SendPacket(packet.header, checksums_, packet.data);
  AwaitAcknowledgements(0);
}

template <typename Action>
void Pipeline::BlamingFirstNode(Action action) const {
  try {
    action();
  } catch (const SocketError& error) {
    Blame(0, error.what());
  }
}

void Pipeline::Blame(int index, std::string_view reason) const {
  const Address address = AddressOf(located_.nodes(index), client_.UsesHostNames());
  throw NodeFailure(index, fmt::format("the DataNode {} failed: {}", address.Text(), reason));
}

}  // namespace forager::io
