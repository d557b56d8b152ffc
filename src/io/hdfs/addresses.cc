#include "io/hdfs/addresses.h"

#include "base/error.h"
#include "base/text.h"
#include "io/file_system.h"

namespace forager::io {
namespace {

constexpr std::string_view kHttpSetting = "dfs.namenode.http-address";
constexpr std::string_view kRpcSetting = "dfs.namenode.rpc-address";
constexpr std::string_view kDefaultHttpPort = "9870";
constexpr std::string_view kDefaultRpcPort = "8020";

std::string_view Host(std::string_view server) { return server.substr(0, server.rfind(':')); }

std::string_view Port(std::string_view server, std::string_view fallback) {
  return server.size() > Host(server).size() ? server.substr(Host(server).size() + 1) : fallback;
}

// The address in the HTTP setting with `suffix`. What it leaves open is on the host of the RPC address.
WebAddress Configured(std::string_view suffix, std::string_view rpc_server, const Settings& settings) {
  const std::string setting = fmt::format("{}{}", kHttpSetting, suffix);
  const std::string server(Trim(settings.Get(setting)));
  if (server.find('/') != std::string::npos) Fail("{} is {}; it should be HOST:PORT", setting, Quote(server));
  const std::string_view host = server.empty() || Host(server) == "0.0.0.0" ? Host(rpc_server) : Host(server);
  return {fmt::format("{}:{}", host, Port(server, kDefaultHttpPort)), setting};
}

std::vector<WebAddress> OfNameService(std::string_view service, std::string_view members, const Settings& settings) {
  std::vector<WebAddress> addresses;
  for (const std::string_view member : SplitAt(members, ',')) {
    if (Trim(member).empty()) continue;
    const std::string suffix = fmt::format(".{}.{}", service, Trim(member));
    addresses.push_back(Configured(suffix, Trim(settings.Get(std::string(kRpcSetting) + suffix, service)), settings));
  }
  if (addresses.empty()) Fail("dfs.ha.namenodes.{} names no NameNode", service);
  return addresses;
}

WebAddress OfOneNameNode(std::string_view authority, const Settings& settings) {
  const std::string own_suffix = fmt::format(".{}", authority);
  const std::string own_setting = std::string(kHttpSetting) + own_suffix;
  if (settings.Has(own_setting)) return Configured(own_suffix, authority, settings);
  for (const auto& [name, value] : settings.Entries()) {
    if (!name.starts_with(kRpcSetting) || Trim(value) != authority) continue;
    return Configured(name.substr(kRpcSetting.size()), authority, settings);
  }

  const std::string default_root = Resolve("/", settings);
  const std::string_view usual = SplitLocation(default_root).authority;
  const WebAddress configured = Configured("", authority, settings);
  if (usual.empty() || usual == authority) return configured;
  // Another name for the usual NameNode, or another cluster that is set up alike.
  if (Port(authority, kDefaultRpcPort) == Port(usual, kDefaultRpcPort)) {
    return {fmt::format("{}:{}", Host(authority), Port(configured.server, kDefaultHttpPort)), own_setting};
  }
  Fail("hdfs://{} is not fs.defaultFS (hdfs://{}), and its web address is unknown; set {} to its HOST:PORT", authority,
       usual, own_setting);
}

}  // namespace

std::vector<WebAddress> FindWebAddresses(std::string_view authority, const Settings& settings) {
  if (EqualsIgnoreCase(Trim(settings.Get("dfs.http.policy")), "HTTPS_ONLY")) {
    Fail("dfs.http.policy is HTTPS_ONLY, and forager reaches WebHDFS only by HTTP");
  }
  const auto members = settings.Find(fmt::format("dfs.ha.namenodes.{}", authority));
  return members ? OfNameService(authority, *members, settings) : std::vector{OfOneNameNode(authority, settings)};
}

}  // namespace forager::io
