#include "io/hdfs/name_node.h"

#include <nlohmann/json.hpp>

#include "base/text.h"
#include "io/file_system.h"

namespace forager::io {
namespace {

constexpr int kAttempts = 3;
constexpr std::chrono::milliseconds kRetryPause(200);

// The first line, without the stack trace that may follow and without the token of any URL in it.
std::string Summary(std::string_view message) {
  message = message.substr(0, message.find('\n'));
  return std::string(Trim(message.substr(0, message.find("delegation="))));
}

}  // namespace

void FailWithReply(HttpExchange& reply, std::string_view advice) {
  const auto body = nlohmann::json::parse(reply.ReadAll(), nullptr, /*allow_exceptions=*/false);
  const nlohmann::json::json_pointer exception("/RemoteException/exception");
  const nlohmann::json::json_pointer message("/RemoteException/message");
  if (reply.Status() == 401) Fail("{} asks for Kerberos, which forager does not speak", reply.Server());
  if (!body.contains(exception) || !body[exception].is_string()) {
    Fail("{} answers with HTTP status {}, and not as WebHDFS does{}", reply.Server(), reply.Status(), advice);
  }
  const bool has_message = body.contains(message) && body[message].is_string();
  throw HdfsRefusal(body[exception], Summary(body[has_message ? message : exception].get<std::string>()));
}

NameNode::NameNode(std::string_view authority, const Settings& settings)
    : addresses_(FindWebAddresses(authority, settings)),
      user_(EscapeForUrl(UserName())),
      timeout_(std::max<int64_t>(1, settings.GetInt("forager.hdfs.timeout", 60))) {}

std::string NameNode::Send(const Call& call) {
  for (int attempt = 1;; ++attempt) {
    const auto start = std::chrono::steady_clock::now();
    try {
      return SendToAny(call);
    } catch (const ConnectionError& error) {
      const bool broke_early = error.connected && std::chrono::steady_clock::now() - start < timeout_;
      if (!broke_early || !call.repeatable || attempt == kAttempts) throw Error(error.what());
    }
    Pause(kRetryPause);
  }
}

std::string NameNode::SendToAny(const Call& call) {
  std::vector<std::string> failures;
  bool connected = false;
  const size_t first = active_;
  for (size_t tried = 0; tried < addresses_.size() && (call.repeatable || !connected); ++tried) {
    const size_t index = (first + tried) % addresses_.size();
    const WebAddress& address = addresses_[index];
    try {
      active_ = index;
      return SendTo(address, call);
    } catch (const ConnectionError& error) {
      connected |= error.connected;
      failures.push_back(fmt::format("{} (see {})", error.what(), address.setting));
    } catch (const HdfsRefusal& refusal) {
      if (refusal.exception != "StandbyException") throw;
      failures.push_back(fmt::format("{} is on standby (see {})", address.server, address.setting));
    }
  }
  throw ConnectionError("cannot reach WebHDFS at " + Join(failures, "; "), connected);
}

std::string NameNode::SendTo(const WebAddress& address, const Call& call) const {
  HttpExchange reply({.method = call.method,
                      .url = fmt::format("http://{}/webhdfs/v1{}?op={}&user.name={}", address.server,
                                         EscapeForUrl(SplitLocation(call.path).path), call.operation, user_),
                      .timeout = timeout_});
  if (reply.Status() == (call.is_redirected ? 307 : 200)) {
    const std::string body = reply.ReadAll();
    return call.is_redirected ? reply.Redirect() : body;
  }
  FailWithReply(reply, fmt::format("; check that {} is the NameNode's web address and that dfs.webhdfs.enabled is true",
                                   address.setting));
}

}  // namespace forager::io
