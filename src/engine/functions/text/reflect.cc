// The few methods of Java that scripts commonly call by name.
#include <absl/strings/ascii.h>

#include "base/text.h"
#include "engine/functions/text/binding.h"
#include "engine/functions/text/characters.h"
#include "engine/functions/text/charset.h"

namespace forager::engine {
namespace {

// False for a % without its two digits.
bool AppendUrlDecoded(std::string& out, std::string_view text, Charset& charset) {
  thread_local std::string bytes;
  while (!text.empty()) {
    for (; !text.empty() && text.front() != '%'; text.remove_prefix(1)) out += text.front() == '+' ? ' ' : text.front();
    for (bytes.clear(); text.starts_with('%'); text.remove_prefix(3)) {
      const int byte = text.size() < 3 ? -1 : ParseHexPair(text[1], text[2]).value_or(-1);
      if (byte < 0) return false;
      bytes += static_cast<char>(byte);
    }
    charset.DecodeLoosely(bytes, out);
  }
  return true;
}

bool NeedsNoEscape(char c) {
  return absl::ascii_isalnum(c) || c == ' ' || c == '-' || c == '_' || c == '.' || c == '*';
}

// With '?' for what the charset lacks.
void EncodeLoosely(std::string_view text, Charset& charset, std::string& bytes) {
  bytes.clear();
  if (charset.Encode(text, bytes)) return;
  for (bytes.clear(); !text.empty();) {
    const Character character = TakeCharacter(text);
    if (!charset.Encode(character.IsValid() ? character.bytes : "\uFFFD", bytes)) bytes += '?';
  }
}

bool AppendUrlEncoded(std::string& out, std::string_view text, Charset& charset) {
  thread_local std::string bytes;
  while (!text.empty()) {
    for (; !text.empty() && NeedsNoEscape(text.front()); text.remove_prefix(1))
      out += text.front() == ' ' ? '+' : text.front();
    const std::string_view run(text.begin(), std::ranges::find_if(text, NeedsNoEscape));
    EncodeLoosely(run, charset, bytes);
    for (const char byte : bytes) out.append({'%', kUpperHexDigits[(byte >> 4) & 15], kUpperHexDigits[byte & 15]});
    text.remove_prefix(run.size());
  }
  return true;
}

Scalar Reflect(Call& call) {
  const std::string name = ConstantText(call, 1);
  if (call.name == "reflect2" && !call.arguments[0].IsLiteral())
    Fail("forager has no Java to run the method {} of a value; use one of Hive's own functions", Quote(name));
  const std::string method = ConstantText(call, 0) + "." + name;
  call.arguments.erase(call.arguments.begin(), call.arguments.begin() + 2);
  if (method == "java.util.UUID.randomUUID" && call.arguments.empty()) return Bind({"uuid"});
  const auto append = method == "java.net.URLDecoder.decode"   ? AppendUrlDecoded
                      : method == "java.net.URLEncoder.encode" ? AppendUrlEncoded
                                                               : nullptr;
  if (!append || call.arguments.empty() || call.arguments.size() > 2) {
    Fail(
        "forager has no Java to run {} with {}; {} takes only java.net.URLDecoder.decode(text, [charset]), "
        "java.net.URLEncoder.encode(text, [charset]) and java.util.UUID.randomUUID()",
        Quote(method, 200), Counted(call.arguments.size(), "argument"), call.name);
  }
  if (call.arguments.size() == 1) call.arguments.push_back(Literal({TypeKind::kString}, std::string("UTF-8")));
  std::vector<Scalar> arguments = AsTexts(call);
  if (arguments[1].value) Charset::Named(std::get<std::string>(*arguments[1].value));
  return Apply(method, {TypeKind::kString}, std::move(arguments),
               Writing([append](Vectors in, size_t row, std::string& text) {
                 return append(text, BytesAt(in[0], row), Charset::Named(BytesAt(in[1], row)));
               }));
}

constexpr Function kFunctions[] = {
    {"reflect", "class, method, [argument], ...", Reflect},
    {"reflect2", "class, method, [argument], ...", Reflect},
    {"java_method", "class, method, [argument], ...", Reflect},
};

}  // namespace

std::span<const Function> ReflectFunctions() { return kFunctions; }

}  // namespace forager::engine
