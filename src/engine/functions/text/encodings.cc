// Text as bytes of other kinds.
#include <absl/strings/str_replace.h>

#include <duckdb/common/crypto/md5.hpp>

#include "base/error.h"
#include "base/text.h"
#include "engine/functions/coercion.h"
#include "engine/functions/function.h"
#include "engine/functions/kernels.h"
#include "formats/encodings/printed.h"
#include "formats/serdes/converter.h"

namespace forager::engine {
namespace {

using formats::Converter;

Scalar Md5(Call& call) {
  return Apply(call.name, {TypeKind::kString}, AsTexts(call), Writing([](Vectors in, size_t row, std::string& text) {
                 duckdb::MD5Context digest;
                 digest.Add(Elements<duckdb::string_t>(in[0])[row]);
                 text.resize(duckdb::MD5Context::MD5_HASH_LENGTH_TEXT);
                 digest.FinishHex(text.data());
               }));
}

// What has no exact counterpart gives NULL.
template <bool kEncodes>
Scalar Recode(Call& call) {
  const std::string charset = ToUpper(ConstantText(call, 1));
  if (!Converter::From(charset).KeepsAscii())
    Fail("{} takes a charset that extends ASCII, not {}", call.name, Quote(charset));
  call.arguments[0] = AsText(std::move(call.arguments[0]));
  return ApplyToFirst(
      call, {kEncodes ? TypeKind::kBinary : TypeKind::kString}, [charset](Vectors in, size_t count, Vector& out) {
        thread_local std::map<std::string, Converter> converters;
        if (!converters.contains(charset))
          converters.emplace(charset, kEncodes ? Converter::To(charset) : Converter::From(charset));
        Converter& converter = converters.at(charset);
        Writing([&](Vectors, size_t row, std::string& text) { return converter.Append(BytesAt(in[0], row), text); })(
            in, count, out);
      });
}

Scalar ToJson(Call& call) {
  return ApplyToFirst(call, {TypeKind::kString},
                      Writing([type = call.arguments[0].type](Vectors in, size_t row, std::string& text) {
                        formats::AppendJson(text, in[0], row, type);
                      }));
}

// As in Apache Commons, quotes that the text would not need are part of it.
Scalar UnescapeCsv(Call& call) {
  return Apply(call.name, {TypeKind::kString}, AsTexts(call), RowByRow([](Vectors in, size_t row, Vector& out) {
                 const std::string_view text = BytesAt(in[0], row);
                 const bool needs_quotes = text.size() > 2 && text.front() == '"' && text.back() == '"' &&
                                           text.find_first_of(",\"\r\n", 1) < text.size() - 1;
                 if (!needs_quotes) return StoreBorrowed(out, row, text);
                 StoreBytes(out, row, absl::StrReplaceAll(text.substr(1, text.size() - 2), {{"\"\"", "\""}}));
               }));
}

constexpr Function kFunctions[] = {
    {"md5", "x", Md5},
    {"encode", "x, y", Recode<true>},
    {"decode", "x, y", Recode<false>},
    {"unescape_csv", "x", UnescapeCsv},
    {"to_json", "x", ToJson},
};

}  // namespace

std::span<const Function> EncodingFunctions() { return kFunctions; }

}  // namespace forager::engine
