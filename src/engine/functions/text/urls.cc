// The parts of a URL, as java.net.URL finds them.
#include <absl/strings/ascii.h>
#include <absl/strings/match.h>
#include <absl/strings/numbers.h>
#include <arpa/inet.h>

#include "base/text.h"
#include "engine/functions/text/binding.h"
#include "engine/functions/text/patterns/pattern.h"

namespace forager::engine {
namespace {

using Part = std::optional<std::string_view>;

constexpr size_t kNowhere = std::string_view::npos;

struct Url {
  Part protocol;
  Part authority;
  Part user_info;
  Part host = "";
  Part file;  // the path and the query
  Part path;
  Part query;
  Part reference;
};

// Cuts `text` at a position that may be nowhere, and gives what followed the sign there.
Part CutOff(std::string_view& text, size_t at) {
  if (at == kNowhere) return std::nullopt;
  return std::exchange(text, text.substr(0, at)).substr(at + 1);
}

bool IsPort(std::string_view text) {
  int32_t port = 0;
  return text.empty() || (Trim(text) == text && absl::SimpleAtoi(text, &port) && port >= -1);
}

bool IsIpv6(std::string_view text) {
  in6_addr address{};
  return CutOff(text, text.find('%')) != "" && inet_pton(AF_INET6, std::string(text).c_str(), &address) == 1;
}

bool ReadAuthority(std::string_view text, Url& url) {
  url.authority = text;
  if (const size_t at = text.find('@'); at != kNowhere) {
    if (at != text.rfind('@')) return true;
    url.user_info = text.substr(0, at);
    text.remove_prefix(at + 1);
  }
  const bool bracketed = text.starts_with('[');
  const Part port = CutOff(text, text.find(':', bracketed ? text.find(']') : 0));
  url.host = text;
  if (bracketed && !(text.ends_with(']') && IsIpv6(text.substr(1, text.size() - 2)))) return false;
  return IsPort(port.value_or("")) && std::ranges::none_of(text, absl::ascii_iscntrl);
}

// Removes the protocol, if it is one that Java has a handler for.
Part TakeProtocol(std::string_view& text) {
  constexpr std::string_view kProtocols[] = {"http", "https", "ftp", "file", "mailto", "jar", "netdoc"};
  if (absl::StartsWithIgnoreCase(text, "url:")) text.remove_prefix(4);
  const size_t colon = text.find(':');
  if (colon == kNowhere) return std::nullopt;
  const std::string_view name = std::exchange(text, text.substr(colon + 1)).substr(0, colon);
  for (const std::string_view protocol : kProtocols) {
    if (absl::EqualsIgnoreCase(name, protocol)) return protocol;
  }
  return std::nullopt;
}

// jar: is followed by a URL, !/ and a path.
std::optional<Url> ParseUrl(std::string_view text, bool within_jar = false) {
  text = Trim(text);
  Url url = {.protocol = TakeProtocol(text)};
  if (!url.protocol) return std::nullopt;
  url.reference = CutOff(text, text.find('#'));
  const bool is_opaque = url.protocol == "mailto" || url.protocol == "jar";
  if (url.protocol == "mailto") {
    if (Trim(text).empty()) return std::nullopt;
    url.reference.reset();
  } else if (url.protocol == "jar") {
    const size_t end = text.rfind("!/");
    if (within_jar || end == kNowhere || !ParseUrl(text.substr(0, end), /*within_jar=*/true)) return std::nullopt;
  } else if (text.starts_with("//") && !text.starts_with("////")) {
    const size_t end =
        std::find_if(text.begin() + 2, text.end(), [](char c) { return c == '/' || c == '?'; }) - text.begin();
    if (!ReadAuthority(text.substr(2, end - 2), url)) return std::nullopt;
    text.remove_prefix(end);
  }
  url.file = text;
  url.query = CutOff(text, is_opaque ? text.rfind('?') : text.find('?'));
  url.path = text;
  return url;
}

Part PartNamed(const Url& url, std::string_view name) {
  constexpr std::pair<std::string_view, Part Url::*> kParts[] = {
      {"HOST", &Url::host},           {"PATH", &Url::path},         {"QUERY", &Url::query},
      {"REF", &Url::reference},       {"PROTOCOL", &Url::protocol}, {"FILE", &Url::file},
      {"AUTHORITY", &Url::authority}, {"USERINFO", &Url::user_info}};
  for (const auto& [known, part] : kParts) {
    if (name == known) return url.*part;
  }
  return std::nullopt;
}

// Hive puts the key into a regular expression as it is.
Part QueryValue(const Url& url, std::string_view key) {
  if (!url.query) return std::nullopt;
  if (!std::ranges::all_of(key, [](char c) { return absl::ascii_isalnum(c) || c == '_' || c == '-'; })) {
    thread_local std::string expression;
    Pattern& pattern = Pattern::Of(expression.assign("(&|^)").append(key).append("=([^&]*)"));
    return pattern.Find(*url.query) ? pattern.Group(2) : std::nullopt;
  }
  for (Part rest = url.query; rest;) {
    std::string_view pair = *rest;
    rest = CutOff(pair, pair.find('&'));
    if (pair.starts_with(key) && pair.substr(key.size()).starts_with('=')) return pair.substr(key.size() + 1);
  }
  return std::nullopt;
}

Scalar UrlPart(Call& call) {
  return Apply(call.name, {TypeKind::kString}, AsTexts(call), RowByRow([](Vectors in, size_t row, Vector& out) {
                 const std::optional<Url> url = ParseUrl(BytesAt(in[0], row));
                 const std::string_view name = BytesAt(in[1], row);
                 if (!url || (in.size() == 3 && name != "QUERY")) return SetNull(out, row);
                 StoreBytesOrNull(out, row,
                                  in.size() == 3 ? QueryValue(*url, BytesAt(in[2], row)) : PartNamed(*url, name));
               }));
}

Part TuplePart(const Url& url, std::string_view name) {
  constexpr std::string_view kKeyed = "QUERY:";
  return name.starts_with(kKeyed) ? QueryValue(url, name.substr(kKeyed.size())) : PartNamed(url, name);
}

Scalar UrlTuple(Call& call) {
  return TupleOfTexts(call, [](Vectors in, size_t count, Vector& rows) {
    for (size_t row = 0; row < count; ++row) {
      const std::optional<Url> url = ParseUrl(BytesOrNull(in[0], row).value_or(""));
      for (size_t i = 1; i < in.size(); ++i) {
        const Part name = BytesOrNull(in[i], row);
        StoreBytesOrNull(Field(rows, i - 1), row, url && name ? TuplePart(*url, *name) : std::nullopt);
      }
    }
  });
}

constexpr Function kFunctions[] = {
    {"parse_url", "url, part, [key]", UrlPart},
    {"parse_url_tuple", "url, part, [part], ...", UrlTuple, Function::Kind::kTable},
};

}  // namespace

std::span<const Function> UrlFunctions() { return kFunctions; }

}  // namespace forager::engine
