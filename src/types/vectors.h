// Hive's values in memory: DuckDB vectors.
//
//   Hive                            DuckDB                   Element
//   BOOLEAN, and a bare NULL        BOOLEAN                  bool
//   TINYINT to BIGINT, FLOAT, DOUBLE  the same               int8_t to int64_t, float, double
//   DECIMAL(p,s)                    DECIMAL(p,s)             the unscaled value, in 16 to 128 bits by p
//   STRING, VARCHAR, CHAR, BINARY   BLOB                     string_t: any bytes. CHAR has no trailing blanks
//   DATE                            INTEGER                  days from 1970-01-01, proleptic Gregorian
//   TIMESTAMP                       HUGEINT                  wall-clock nanoseconds from 1970-01-01 00:00
//   INTERVAL_YEAR_MONTH             INTEGER                  months
//   INTERVAL_DAY_TIME               HUGEINT                  nanoseconds
//   ARRAY<e>                        LIST(e)
//   MAP<k,v>                        LIST(STRUCT(k, v))       keys are unique and not NULL
//   STRUCT<...>                     STRUCT(...)              a NULL struct has NULL fields
//   UNIONTYPE<...>                  STRUCT(TINYINT tag, ...) alternatives that the tag does not name are NULL
//
// Vectors that readers make and that writers get are flat at every level.
#pragma once

#include <duckdb/common/types/data_chunk.hpp>
#include <duckdb/common/types/vector.hpp>
#include <string_view>

#include "base/bytes.h"
#include "types/type.h"

namespace forager {

using duckdb::DataChunk;
using duckdb::Vector;

// The most rows in a batch.
constexpr size_t kBatchRows = STANDARD_VECTOR_SIZE;

duckdb::LogicalType MemoryType(const Type& type);

// The elements of a flat vector.
template <typename T>
T* Elements(Vector& vector) {
  return reinterpret_cast<T*>(vector.GetData());
}

inline bool IsNull(Vector& vector, size_t row) { return !duckdb::FlatVector::Validity(vector).RowIsValid(row); }

// Sets a struct's fields to NULL too.
inline void SetNull(Vector& vector, size_t row) { duckdb::FlatVector::SetNull(vector, row, true); }

// Points into `text` itself if that is short, so `text` must be the vector's element and not a copy.
inline std::string_view View(const duckdb::string_t& text) { return {text.GetData(), text.GetSize()}; }

// An element that points to `bytes`, which must outlive the batch.
inline duckdb::string_t Borrow(std::string_view bytes) { return {bytes.data(), static_cast<uint32_t>(bytes.size())}; }

// An element that points to a copy of `bytes` which `vector` owns.
inline duckdb::string_t Keep(Vector& vector, std::string_view bytes) {
  return duckdb::StringVector::AddStringOrBlob(vector, bytes.data(), bytes.size());
}

// hugeint_t is not aligned as Int128 is, so the two are converted and never cast.
inline Int128 ToInt128(duckdb::hugeint_t value) { return static_cast<Int128>(value.upper) << 64 | value.lower; }
inline duckdb::hugeint_t ToHugeInt(Int128 value) {
  return {static_cast<int64_t>(value >> 64), static_cast<uint64_t>(value)};
}

// The element of a flat vector of any integer form: integers, DECIMAL, DATE and TIMESTAMP. A value stored must fit.
Int128 LoadInteger(Vector& vector, size_t row);
void StoreInteger(Vector& vector, size_t row, Int128 value);

inline Vector& ListItems(Vector& list) { return duckdb::ListVector::GetEntry(list); }
inline Vector& Field(Vector& record, size_t index) { return *duckdb::StructVector::GetEntries(record)[index]; }
inline Vector& MapKeys(Vector& map) { return Field(ListItems(map), 0); }
inline Vector& MapValues(Vector& map) { return Field(ListItems(map), 1); }

// Adds `count` items to an ARRAY or MAP vector, and returns the index of the first. The items' elements may move.
size_t GrowList(Vector& list, size_t count);

// Makes `vector` flat at every level.
void FlattenDeeply(Vector& vector, size_t count);

}  // namespace forager
