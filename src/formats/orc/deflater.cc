#include "formats/orc/deflater.h"

#include <isa-l/igzip_lib.h>

#include <map>
#include <orc/Common.hh>
#include <stdexcept>

#include "formats/orc/messages.pb.h"

namespace forager::formats {
namespace {

constexpr size_t kChunkHeaderSize = 3;

template <typename Message>
Message Parse(std::string_view bytes) {
  Message message;
  if (!message.ParseFromString(bytes)) throw std::logic_error("the ORC library wrote a message that does not parse");
  return message;
}

// Returns the size of what it wrote to `out`, or 0 if that has no room for it.
size_t Deflate(std::string_view plain, std::span<char> out) {
  thread_local std::vector<uint8_t> workspace(ISAL_DEF_LVL2_DEFAULT);
  thread_local const auto stream = std::make_unique<isal_zstream>();
  isal_deflate_stateless_init(stream.get());
  stream->level = 2;
  stream->level_buf = workspace.data();
  stream->level_buf_size = workspace.size();
  stream->next_in = reinterpret_cast<uint8_t*>(const_cast<char*>(plain.data()));
  stream->avail_in = plain.size();
  stream->end_of_stream = 1;
  stream->next_out = reinterpret_cast<uint8_t*>(out.data());
  stream->avail_out = out.size();
  return isal_deflate_stateless(stream.get()) == COMP_OK ? stream->total_out : 0;
}

// A row index entry has an offset for each of these, followed by so many numbers that are the decoder's own.
struct IndexedStream {
  orc::StreamKind kind;
  int own_positions;
};

std::vector<IndexedStream> IndexedStreams(orc::TypeKind type, bool has_dictionary) {
  constexpr IndexedStream kPresent{orc::StreamKind_PRESENT, 2};
  constexpr IndexedStream kRawData{orc::StreamKind_DATA, 0};
  constexpr IndexedStream kRuns{orc::StreamKind_DATA, 1};
  constexpr IndexedStream kLengths{orc::StreamKind_LENGTH, 1};
  constexpr IndexedStream kSecondary{orc::StreamKind_SECONDARY, 1};
  switch (type) {
    case orc::BOOLEAN:
      return {kPresent, {orc::StreamKind_DATA, 2}};
    case orc::FLOAT:
    case orc::DOUBLE:
    case orc::DECIMAL:
      return {kPresent, kRawData, kSecondary};
    case orc::STRING:
    case orc::VARCHAR:
    case orc::CHAR:
    case orc::BINARY:
      return has_dictionary ? std::vector{kPresent, kRuns} : std::vector{kPresent, kRawData, kLengths};
    default:
      return {kPresent, kRuns, kLengths, kSecondary};
  }
}

// The offsets of a stream's chunks, by its column and kind.
using ChunkOffsets = std::map<std::pair<uint32_t, uint32_t>, std::vector<uint64_t>>;

std::string PointIntoChunks(std::string_view plain_index, uint32_t column, std::span<const IndexedStream> streams,
                            const ChunkOffsets& chunks, size_t block_size) {
  auto index = Parse<orc_messages::RowIndex>(plain_index);
  for (orc_messages::RowIndexEntry& entry : *index.mutable_entries()) {
    const std::vector<uint64_t> plain(entry.positions().begin(), entry.positions().end());
    entry.clear_positions();
    size_t next = 0;
    for (const IndexedStream& stream : streams) {
      const auto offsets = chunks.find({column, stream.kind});
      if (offsets == chunks.end()) continue;
      const uint64_t offset = plain.at(next++);
      entry.add_positions(offsets->second.at(offset / block_size));
      entry.add_positions(offset % block_size);
      for (int i = 0; i < stream.own_positions; ++i) entry.add_positions(plain.at(next++));
    }
    if (next != plain.size()) throw std::logic_error("an ORC row index has positions of an unknown stream");
  }
  return index.SerializeAsString();
}

}  // namespace

struct OrcDeflater::Tail {
  std::string statistics;
  orc_messages::Footer footer;
  orc_messages::PostScript postscript;
};

OrcDeflater::OrcDeflater(io::OutputStream& out, const orc::Type& row, size_t block_size)
    : out_(out), row_(row), block_size_(block_size) {
  Emit("ORC");
}

OrcDeflater::~OrcDeflater() = default;

void OrcDeflater::WriteStripes() { TakeTail(); }

// Writes the stripes before it.
OrcDeflater::Tail OrcDeflater::TakeTail() {
  std::string_view rest = plain_;
  const auto take_last = [&](size_t size) {
    const std::string_view last = rest.substr(rest.size() - size);
    rest.remove_suffix(size);
    return last;
  };
  Tail tail;
  tail.postscript = Parse<orc_messages::PostScript>(take_last(static_cast<uint8_t>(take_last(1)[0])));
  tail.footer = Parse<orc_messages::Footer>(take_last(tail.postscript.footer_length()));
  tail.statistics = take_last(tail.postscript.metadata_length());
  while (std::ssize(stripes_) < tail.footer.stripes_size()) WriteStripe(tail.footer.stripes(stripes_.size()));
  plain_offset_ += plain_.size();
  plain_.clear();
  return tail;
}

void OrcDeflater::WriteStripe(orc_messages::Stripe stripe) {
  const std::string_view plain = std::string_view(plain_).substr(stripe.offset() - plain_offset_);
  uint64_t end = stripe.index_length() + stripe.data_length();
  auto footer = Parse<orc_messages::StripeFooter>(plain.substr(end, stripe.footer_length()));

  // From the last stream to the first, since the indexes come first and point into the others.
  ChunkOffsets offsets;
  std::vector<std::string> streams(footer.streams_size());
  for (int i = footer.streams_size() - 1; i >= 0; --i) {
    orc_messages::Stream& stream = *footer.mutable_streams(i);
    end -= stream.length();
    std::string_view bytes = plain.substr(end, stream.length());
    std::string index;
    if (stream.kind() == orc::StreamKind_ROW_INDEX) {
      const bool has_dictionary = footer.columns(stream.column()).kind() == orc::ColumnEncodingKind_DICTIONARY_V2;
      const auto indexed = IndexedStreams(row_.getTypeByColumnId(stream.column())->getKind(), has_dictionary);
      bytes = index = PointIntoChunks(bytes, stream.column(), indexed, offsets, block_size_);
    }
    Chunks chunks = Compress(bytes);
    stream.set_length(chunks.bytes.size());
    streams[i] = std::move(chunks.bytes);
    offsets[{stream.column(), stream.kind()}] = std::move(chunks.offsets);
  }

  stripe.set_offset(written_);
  uint64_t index_length = 0;
  uint64_t data_length = 0;
  for (int i = 0; i < footer.streams_size(); ++i) {
    (footer.streams(i).kind() >= orc::StreamKind_ROW_INDEX ? index_length : data_length) += Emit(streams[i]);
  }
  stripe.set_index_length(index_length);
  stripe.set_data_length(data_length);
  stripe.set_footer_length(Emit(Compress(footer.SerializeAsString()).bytes));
  stripes_.push_back(std::move(stripe));
}

void OrcDeflater::Close() {
  auto [statistics, footer, postscript] = TakeTail();
  footer.mutable_stripes()->Assign(stripes_.begin(), stripes_.end());
  footer.set_content_length(written_);
  postscript.set_compression(orc::CompressionKind_ZLIB);
  postscript.set_compression_block_size(block_size_);
  postscript.set_metadata_length(Emit(Compress(statistics).bytes));
  postscript.set_footer_length(Emit(Compress(footer.SerializeAsString()).bytes));
  const std::string last = postscript.SerializeAsString();
  Emit(last + static_cast<char>(last.size()));
  out_.Close();
}

OrcDeflater::Chunks OrcDeflater::Compress(std::string_view plain) const {
  Chunks chunks{.offsets = {0}};
  std::string buffer(std::min(plain.size(), block_size_), '\0');
  for (size_t offset = 0; offset < plain.size(); offset += block_size_) {
    const std::string_view block = plain.substr(offset, block_size_);
    const size_t size = Deflate(block, std::span(buffer).first(block.size() - 1));
    const std::string_view stored = size == 0 ? block : std::string_view(buffer).substr(0, size);
    const uint32_t header = stored.size() * 2 + (size == 0 ? 1 : 0);
    chunks.bytes.append(reinterpret_cast<const char*>(&header), kChunkHeaderSize).append(stored);
    chunks.offsets.push_back(chunks.bytes.size());
  }
  return chunks;
}

uint64_t OrcDeflater::Emit(std::string_view bytes) {
  out_.Write(bytes);
  written_ += bytes.size();
  return bytes.size();
}

}  // namespace forager::formats
