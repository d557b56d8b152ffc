// How the functions of time take their arguments and give their results.
#pragma once

#include <map>

#include "engine/functions/coercion.h"
#include "engine/functions/function.h"
#include "engine/functions/kernels.h"
#include "types/date_pattern.h"
#include "types/split_nanos.h"

namespace forager::engine {

// Each replaces that argument by its value as the type, and throws an Error for one of a type that makes no sense.
void CastToDate(Call& call, size_t index);
void CastToTimestamp(Call& call, size_t index);
void CastToInteger(Call& call, size_t index, TypeKind kind);
// Text must start with a date that stands alone, so ISO 8601 with a T gives NULL.
void TakeLeadingDate(Call& call, size_t index);

inline int32_t DaysAt(Vector& dates, size_t row) { return Elements<int32_t>(dates)[row]; }
inline Int128 NanosAt(Vector& times, size_t row) { return ToInt128(Elements<duckdb::hugeint_t>(times)[row]); }

// NULL if the day does not fit 32 bits.
inline void StoreDate(Vector& dates, size_t row, int64_t days) {
  Elements<int32_t>(dates)[row] = static_cast<int32_t>(days);
  if (days != static_cast<int32_t>(days)) SetNull(dates, row);
}

inline void StoreTimestamp(Vector& times, size_t row, Int128 nanos) {
  Elements<duckdb::hugeint_t>(times)[row] = ToHugeInt(nanos);
  if (nanos < Int128{INT32_MIN} * kNanosPerDay || nanos >= Int128{INT32_MAX} * kNanosPerDay) SetNull(times, row);
}

// As yyyy-MM-dd, or NULL as StoreDate() gives it.
void StoreDateText(Vector& texts, size_t row, int64_t days);

// Throws an Error for what is no pattern.
DatePattern HivePattern(std::string_view text);
void StorePrinted(Vector& texts, size_t row, const DatePattern& pattern, Int128 nanos, int offset_seconds = 0);

// For a call whose last argument is a pattern, a zone or a unit: compute(prepared, arguments, row, result), where
// nothing is NULL. prepare(text) runs once for a literal, and otherwise once a batch for each different text.
template <typename Prepare, typename Compute>
Scalar ApplyPrepared(Call& call, const Type& type, Prepare prepare, Compute compute) {
  Scalar& last = call.arguments.back();
  last = AsText(std::move(last));
  if (last.IsNull()) return Literal(type, std::nullopt);
  if (last.IsLiteral()) {
    Kernel kernel = RowByRow([prepared = prepare(std::get<std::string>(*last.value)), compute](
                                 Vectors in, size_t row, Vector& out) { compute(prepared, in, row, out); });
    Scalar result = Apply(call.name, type, std::move(call.arguments), std::move(kernel));
    if (!result.IsLiteral()) result.constant_arguments = 1;
    return result;
  }
  return Apply(call.name, type, std::move(call.arguments), [=](Vectors arguments, size_t count, Vector& result) {
    std::map<std::string_view, decltype(prepare(""))> known;
    RowByRow([&](Vectors in, size_t row, Vector& out) {
      const std::string_view text = BytesAt(in.back(), row);
      auto found = known.find(text);
      if (found == known.end()) found = known.emplace(text, prepare(text)).first;
      compute(found->second, in, row, out);
    })(arguments, count, result);
  });
}

}  // namespace forager::engine
