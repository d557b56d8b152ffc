#include "catalog/metastore/options.h"

#include <charconv>

#include "base/text.h"

namespace forager::catalog::metastore {
namespace {

using namespace std::chrono_literals;

constexpr int kUsualPort = 9083;

std::optional<Duration> UnitNamed(std::string_view name) {
  if (name.empty() || name == "s" || name.starts_with("sec")) return 1s;
  if (name == "ms" || name.starts_with("msec")) return 1ms;
  if (name == "m" || name.starts_with("min")) return 1min;
  if (name == "h" || name.starts_with("hour")) return 1h;
  if (name == "d" || name.starts_with("day")) return 24h;
  return std::nullopt;
}

}  // namespace

std::vector<io::Address> AddressesOf(const Settings& settings) {
  constexpr std::string_view kScheme = "thrift://";
  const std::string uris = settings.Get(kUrisSetting);
  std::vector<io::Address> addresses;
  for (std::string_view uri : SplitAt(uris, ',')) {
    uri = Trim(uri);
    if (uri.empty()) continue;
    if (!uri.starts_with(kScheme)) Fail("{} holds {}; write thrift://HOST:PORT", kUrisSetting, Quote(uri));
    uri.remove_prefix(kScheme.size());
    addresses.push_back(
        WithContext(kUrisSetting, [&] { return io::Address::Parse(uri.substr(0, uri.find('/')), kUsualPort); }));
  }
  if (addresses.empty()) Fail("{} is {}; write thrift://HOST:PORT", kUrisSetting, Quote(uris));
  return addresses;
}

Duration TimeSetting(const Settings& settings, std::string_view name, Duration fallback) {
  const std::string text = ToLower(Trim(settings.Get(name)));
  if (text.empty()) return fallback;
  uint32_t count = 0;
  const char* end = text.data() + text.size();
  const auto [rest, error] = std::from_chars(text.data(), end, count);
  const std::optional<Duration> unit = UnitNamed(Trim({rest, end}));
  if (error != std::errc() || !unit) Fail("{} is {}; set it to a time, such as 60s", name, Quote(text));
  return count * *unit;
}

}  // namespace forager::catalog::metastore
