#include "engine/functions/time/arguments.h"

#include "base/error.h"
#include "base/text.h"
#include "types/lenient_time.h"

namespace forager::engine {
namespace {

void CastToTime(Call& call, size_t index, TypeKind kind) {
  Scalar& argument = call.arguments[index];
  if (!argument.type.IsTime() && !argument.type.IsText() && argument.type.kind != TypeKind::kVoid)
    Fail("{} takes a DATE, a TIMESTAMP or text, not {}", call.name, ToUpper(argument.type.Name()));
  argument = Cast(std::move(argument), {kind});
}

}  // namespace

void CastToDate(Call& call, size_t index) { CastToTime(call, index, TypeKind::kDate); }
void CastToTimestamp(Call& call, size_t index) { CastToTime(call, index, TypeKind::kTimestamp); }

void TakeLeadingDate(Call& call, size_t index) {
  Scalar& argument = call.arguments[index];
  if (!argument.type.IsText()) return CastToDate(call, index);
  argument = Apply("to_date", {TypeKind::kDate}, Arguments(std::move(argument)),
                   RowByRow([](Vectors in, size_t row, Vector& out) {
                     const std::optional<int32_t> days = ReadLeadingDate(BytesAt(in[0], row));
                     days ? StoreDate(out, row, *days) : SetNull(out, row);
                   }));
}

void CastToInteger(Call& call, size_t index, TypeKind kind) {
  Scalar& argument = call.arguments[index];
  if (argument.type.kind != TypeKind::kVoid && (!argument.type.IsInteger() || argument.type.kind > kind)) {
    Fail("argument {} of {} is {}; CAST it to {}", index + 1, call.name, ToUpper(argument.type.Name()),
         ToUpper(Type{kind}.Name()));
  }
  argument = Cast(std::move(argument), {kind});
}

void StoreDateText(Vector& texts, size_t row, int64_t days) {
  if (days != static_cast<int32_t>(days)) return SetNull(texts, row);
  std::string text;  // short enough to need no allocation
  AppendDate(text, static_cast<int32_t>(days));
  StoreBytes(texts, row, text);
}

DatePattern HivePattern(std::string_view text) { return DatePattern(text, DatePattern::Dialect::kSimpleDateFormat); }

void StorePrinted(Vector& texts, size_t row, const DatePattern& pattern, Int128 nanos, int offset_seconds) {
  thread_local std::string text;
  text.clear();
  pattern.Append(text, nanos, offset_seconds);
  StoreBytes(texts, row, text);
}

}  // namespace forager::engine
