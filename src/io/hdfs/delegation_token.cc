// WebHDFS gives a token as Base64 for URLs of its four fields, each after its length as a VInt.
#include "io/hdfs/delegation_token.h"

#include <absl/strings/escaping.h>

#include "base/bytes.h"
#include "base/text.h"
#include "io/file_system.h"
#include "io/hdfs/name_node.h"

namespace forager::io {
namespace {

struct HeldToken {
  HeldToken(std::string root, const Settings& settings) : issuer(std::move(root), settings) {}

  NameNode issuer;
  Token token;
};

Token Decode(const std::string& text) {
  std::string bytes;
  if (!absl::WebSafeBase64Unescape(text, &bytes)) Fail("the NameNode's token is not Base64");
  ByteReader in(bytes);
  const auto next = [&] { return std::string(in.Take(in.VInt())); };
  return {next(), next(), next(), next()};
}

}  // namespace

std::shared_ptr<const Token> FetchDelegationToken(std::string_view path, const Settings& settings) {
  if (path.starts_with("file:") || HdfsSecurity::Configured(settings).credentials == nullptr) return nullptr;
  const std::string root = RootOf(path);
  return WithContext("cannot get a delegation token for " + root, [&] {
    Settings direct = settings;
    if (Trim(settings.Get(kHttpFsSetting)).starts_with("https:") && !settings.Has("forager.hdfs.https"))
      direct.Set("forager.hdfs.https", "true");
    direct.Erase(std::string(kHttpFsSetting));  // whose tokens are its own
    const auto held = std::make_shared<HeldToken>(root, direct);
    held->token = Decode(held->issuer.DelegationToken());
    if (root.starts_with("hdfs:")) {
      held->token.kind = "HDFS_DELEGATION_TOKEN";
      held->token.service = TokenServiceOf(SplitLocation(root).authority, settings);
    }
    return std::shared_ptr<const Token>(held, &held->token);
  });
}

}  // namespace forager::io
