#include "engine/functions/time/arguments.h"

#include "base/error.h"
#include "base/text.h"
#include "types/lenient_time.h"

namespace forager::engine {
namespace {

// Gives what `read` makes of text, and casts anything else. `name` is that of the reading.
template <typename Value>
void ReadAs(Call& call, size_t index, TypeKind kind, const char* name, std::optional<Value> (*read)(std::string_view)) {
  Scalar& argument = call.arguments[index];
  if (argument.type.IsTime() || argument.type.kind == TypeKind::kVoid) {
    argument = Cast(std::move(argument), {kind});
  } else if (argument.type.IsText()) {
    argument =
        Apply(name, {kind}, Arguments(std::move(argument)), RowByRow([read](Vectors in, size_t row, Vector& out) {
                const std::optional<Value> value = read(BytesAt(in[0], row));
                if (!value) return SetNull(out, row);
                std::is_same_v<Value, int32_t> ? StoreDate(out, row, *value) : StoreTimestamp(out, row, *value);
              }));
  } else {
    Fail("{} takes a DATE, a TIMESTAMP or text, not {}", call.name, ToUpper(argument.type.Name()));
  }
}

}  // namespace

void CastToDate(Call& call, size_t index) { ReadAs(call, index, TypeKind::kDate, "cast", CastTextToDate); }

void CastToTimestamp(Call& call, size_t index) {
  ReadAs(call, index, TypeKind::kTimestamp, "cast", CastTextToTimestamp);
}

void TakeLeadingDate(Call& call, size_t index) { ReadAs(call, index, TypeKind::kDate, "to_date", ReadLeadingDate); }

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

void StorePrinted(Vector& texts, size_t row, const DatePattern& pattern, Int128 nanos) {
  thread_local std::string text;
  text.clear();
  pattern.Append(text, nanos);
  StoreBytes(texts, row, text);
}

}  // namespace forager::engine
