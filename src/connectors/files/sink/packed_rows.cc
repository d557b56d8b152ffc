#include "connectors/files/sink/packed_rows.h"

#include <fcntl.h>
#include <unistd.h>

#include "base/cancel.h"
#include "base/text.h"

namespace forager::connectors::files {
namespace {

using duckdb::PhysicalType;

constexpr size_t kBlockBytes = 256 << 10;

// Strings point into the packed bytes.
void Unpack(ByteReader& in, Vector& out, size_t row) {
  if (in.BigEndian<uint8_t>() == 0) return SetNull(out, row);
  const PhysicalType type = out.GetType().InternalType();
  if (type == PhysicalType::VARCHAR) {
    Elements<duckdb::string_t>(out)[row] = Borrow(in.Take(in.BigEndian<uint32_t>()));
  } else if (type == PhysicalType::LIST) {
    const size_t count = in.BigEndian<uint32_t>();
    const size_t first = GrowList(out, count);
    Elements<duckdb::list_entry_t>(out)[row] = {first, count};
    for (size_t i = 0; i < count; ++i) Unpack(in, ListItems(out), first + i);
  } else if (type == PhysicalType::STRUCT) {
    for (auto& field : duckdb::StructVector::GetEntries(out)) Unpack(in, *field, row);
  } else {
    const size_t width = duckdb::GetTypeIdSize(type);
    std::memcpy(Elements<char>(out) + row * width, in.Take(width).data(), width);
  }
}

void UnpackBlock(std::string_view block, DataChunk& batch, const std::function<void()>& take) {
  for (ByteReader in(block); in.Remaining() > 0;) {
    CheckCancelled();
    batch.Reset();
    size_t row = 0;
    for (; row < kBatchRows && in.Remaining() > 0; ++row) {
      for (Vector& column : batch.data) Unpack(in, column, row);
    }
    batch.SetCardinality(row);
    take();
  }
}

}  // namespace

void Pack(Vector& values, size_t row, std::string& out) {
  const bool present = !IsNull(values, row);
  out += static_cast<char>(present);
  if (!present) return;
  const PhysicalType type = values.GetType().InternalType();
  if (type == PhysicalType::VARCHAR) {
    const std::string_view bytes = View(Elements<duckdb::string_t>(values)[row]);
    AppendBigEndian<uint32_t>(out, bytes.size());
    out += bytes;
  } else if (type == PhysicalType::LIST) {
    const duckdb::list_entry_t list = Elements<duckdb::list_entry_t>(values)[row];
    AppendBigEndian<uint32_t>(out, list.length);
    for (size_t i = 0; i < list.length; ++i) Pack(ListItems(values), list.offset + i, out);
  } else if (type == PhysicalType::STRUCT) {
    for (auto& field : duckdb::StructVector::GetEntries(values)) Pack(*field, row, out);
  } else {
    const size_t width = duckdb::GetTypeIdSize(type);
    out.append(Elements<char>(values) + row * width, width);
  }
}

SpillFile::Extent SpillFile::Append(std::string_view block) {
  if (!file_) {
    const std::string path = folder_.Path() + "/partitions-" + UniqueId();
    file_ = std::make_unique<io::LocalFile>(path, O_RDWR | O_CREAT | O_EXCL);
    unlink(path.c_str());  // so the space is free as soon as the statement ends, however it ends
  }
  file_->WriteAt(size_, block);
  size_ += block.size();
  return {size_ - block.size(), block.size()};
}

std::string SpillFile::Read(Extent extent) const {
  std::string block(extent.size, '\0');
  file_->ReadAt(extent.offset, block);
  return block;
}

void PackedRows::Add(DataChunk& rows, size_t row, size_t columns) {
  if (blocks_.empty() || blocks_.back().size() >= kBlockBytes) memory_ += blocks_.emplace_back().capacity();
  std::string& block = blocks_.back();
  const size_t size = block.size();
  const size_t capacity = block.capacity();
  for (size_t column = 0; column < columns; ++column) Pack(rows.data[column], row, block);
  bytes_ += block.size() - size;
  memory_ += block.capacity() - capacity;
}

void PackedRows::Spill(SpillFile& file) {
  for (const std::string& block : blocks_) spilled_.push_back(file.Append(block));
  blocks_.clear();
  memory_ = 0;
}

void PackedRows::Drain(const SpillFile& file, DataChunk& batch, const std::function<void()>& take) {
  for (const SpillFile::Extent extent : spilled_) UnpackBlock(file.Read(extent), batch, take);
  for (const std::string& block : blocks_) UnpackBlock(block, batch, take);
  *this = {};
}

}  // namespace forager::connectors::files
