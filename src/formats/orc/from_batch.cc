#include <duckdb/common/vector_operations/vector_operations.hpp>

#include "formats/columnar/stored_time.h"
#include "formats/orc/batches.h"
#include "formats/orc/schema.h"

namespace forager::formats {
namespace {

template <typename OrcBatch>
OrcBatch& As(orc::ColumnVectorBatch& batch) {
  return dynamic_cast<OrcBatch&>(batch);
}

void ReadStrings(orc::StringVectorBatch& batch, size_t count, bool padded, Vector& out) {
  FillPresent<duckdb::string_t>(out, count, [&](size_t i) {
    if (static_cast<uint64_t>(batch.length[i]) > INT32_MAX) Fail("a string has the length {}", batch.length[i]);
    const std::string_view text(batch.data[i], batch.length[i]);
    return Borrow(padded ? text.substr(0, text.find_last_not_of(' ') + 1) : text);
  });
}

void ReadDecimals(const Type& type, orc::ColumnVectorBatch& batch, size_t count, Vector& out) {
  if (auto* narrow = dynamic_cast<orc::Decimal64VectorBatch*>(&batch)) {
    return FillDecimals(out, type, count, [&](size_t i) { return narrow->values[i]; });
  }
  const auto& values = As<orc::Decimal128VectorBatch>(batch).values;
  FillDecimals(out, type, count, [&](size_t i) { return ToInt128({values[i].getHighBits(), values[i].getLowBits()}); });
}

// The library has already turned a TIMESTAMP into the writer's wall-clock time.
void ReadTimestamps(orc::TimestampVectorBatch& batch, size_t count, const StoredTime& time, Vector& out) {
  const bool plain = time.IsPlain();
  FillIntegers(out, count, [&](size_t i) {
    const Int128 nanos = Int128{batch.data[i]} * kNanosPerSecond + batch.nanoseconds[i];
    return plain ? nanos : time.ToWallClock(nanos);
  });
}

// Returns the number of items.
size_t ReadEntries(const orc::DataBuffer<int64_t>& offsets, size_t count, Vector& out) {
  for (size_t i = 0; i < count; ++i) {
    if (offsets[i + 1] < offsets[i]) Fail("a list has a negative length");
    Elements<duckdb::list_entry_t>(out)[i] = duckdb::list_entry_t(offsets[i], offsets[i + 1] - offsets[i]);
  }
  const size_t items = count == 0 ? 0 : offsets[count];
  GrowList(out, items);
  return items;
}

// Each alternative's batch holds only the values that have its tag.
void ReadUnion(const orc::Type& type, orc::UnionVectorBatch& batch, size_t count, bool hybrid, Vector& out) {
  FillPresent<int8_t>(Field(out, 0), count, [&](size_t i) { return batch.tags[i]; });
  for (size_t tag = 0; tag < type.getSubtypeCount(); ++tag) {
    duckdb::SelectionVector sources(count);
    size_t size = 0;
    for (size_t i = 0; i < count; ++i) sources.set_index(i, !IsNull(out, i) && batch.tags[i] == tag ? size++ : count);
    Vector values(Field(out, tag + 1).GetType(), std::max(count + 1, kBatchRows));
    FromOrcBatch(*type.getSubtype(tag), *batch.children[tag], size, hybrid, values);
    SetNull(values, count);
    duckdb::VectorOperations::Copy(values, Field(out, tag + 1), sources, count, 0, 0);
  }
}

}  // namespace

void FromOrcBatch(const orc::Type& type, orc::ColumnVectorBatch& batch, size_t count, bool hybrid, Vector& out) {
  if (count == 0) return;
  if (batch.numElements < count) Fail("a column has {} of {} values", batch.numElements, count);
  for (size_t i = 0; batch.hasNulls && i < count; ++i) {
    if (!batch.notNull[i]) SetNull(out, i);
  }
  const auto read_part = [&](size_t index, orc::ColumnVectorBatch& part, size_t size, Vector& values) {
    FromOrcBatch(*type.getSubtype(index), part, size, hybrid, values);
  };
  switch (type.getKind()) {
    case orc::BOOLEAN:
    case orc::BYTE:
    case orc::SHORT:
    case orc::INT:
    case orc::LONG:
      return FillIntegers(out, count, [&data = As<orc::LongVectorBatch>(batch).data](size_t i) { return data[i]; });
    case orc::DATE:
      return FillPresent<int32_t>(out, count, [&, &data = As<orc::LongVectorBatch>(batch).data](size_t i) {
        return hybrid ? FromHybridDays(data[i]) : data[i];
      });
    case orc::FLOAT:
      return FillPresent<float>(out, count,
                                [&data = As<orc::DoubleVectorBatch>(batch).data](size_t i) { return data[i]; });
    case orc::DOUBLE:
      return FillPresent<double>(out, count,
                                 [&data = As<orc::DoubleVectorBatch>(batch).data](size_t i) { return data[i]; });
    case orc::DECIMAL:
      return ReadDecimals(FromOrcType(type), batch, count, out);
    case orc::TIMESTAMP:
      return ReadTimestamps(As<orc::TimestampVectorBatch>(batch), count, {.hybrid = hybrid}, out);
    case orc::TIMESTAMP_INSTANT:
      return ReadTimestamps(As<orc::TimestampVectorBatch>(batch), count, {MachineZone(), hybrid}, out);
    case orc::LIST: {
      auto& list = As<orc::ListVectorBatch>(batch);
      const size_t items = ReadEntries(list.offsets, count, out);
      return read_part(0, *list.elements, items, ListItems(out));
    }
    case orc::MAP: {
      auto& map = As<orc::MapVectorBatch>(batch);
      const size_t items = ReadEntries(map.offsets, count, out);
      read_part(0, *map.keys, items, MapKeys(out));
      return read_part(1, *map.elements, items, MapValues(out));
    }
    case orc::STRUCT:
      for (size_t i = 0; i < type.getSubtypeCount(); ++i) {
        read_part(i, *As<orc::StructVectorBatch>(batch).fields[i], count, Field(out, i));
      }
      return;
    case orc::UNION:
      return ReadUnion(type, As<orc::UnionVectorBatch>(batch), count, hybrid, out);
    default:
      return ReadStrings(As<orc::StringVectorBatch>(batch), count, type.getKind() == orc::CHAR, out);
  }
}

}  // namespace forager::formats
