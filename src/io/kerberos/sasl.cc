// The server's offer and the client's choice are wrapped, and never encrypted:
//
//   | protection bits:u8 | the largest message that the sender takes:u24 |
#include "io/kerberos/sasl.h"

#include <algorithm>
#include <array>

#include "base/text.h"
#include "io/kerberos/library.h"
#include "io/kerberos/security_context.h"

namespace forager::io::kerberos {
namespace {

constexpr std::array kLevels{Protection::kAuthentication, Protection::kIntegrity, Protection::kPrivacy};
constexpr size_t kOfferSize = 4;

}  // namespace

std::string_view NameOf(Protection protection) {
  if (protection == Protection::kAuthentication) return "authentication";
  return protection == Protection::kIntegrity ? "integrity" : "privacy";
}

ProtectionWish ProtectionWish::Configured(std::string_view setting, const Settings& settings) {
  ProtectionWish wish{.setting = std::string(setting)};
  const std::string list = ToLower(settings.Get(setting));
  for (const std::string_view part : SplitAt(list, ',')) {
    if (Trim(part).empty()) continue;
    const auto* const level = std::ranges::find(kLevels, Trim(part), NameOf);
    if (level == kLevels.end()) Fail("{} is {}; set it to authentication, integrity or privacy", setting, Quote(list));
    wish.levels.push_back(*level);
  }
  if (wish.levels.empty()) wish.levels = {Protection::kAuthentication};
  return wish;
}

Protection ProtectionWish::Weakest() const { return std::ranges::min(levels); }

Protection ProtectionWish::Choose(uint8_t offer) const {
  const auto is_offered = [&](Protection level) { return (offer & static_cast<uint8_t>(level)) != 0; };
  if (const auto liked = std::ranges::find_if(levels, is_offered); liked != levels.end()) return *liked;
  std::string_view best = "nothing";
  for (const Protection level : kLevels) {
    if (!is_offered(level)) continue;
    if (level > Weakest()) return level;
    best = NameOf(level);
  }
  FailKerberos("{} asks for {}, and the server offers only {}; give it the same value on both sides", setting,
               NameOf(Weakest()), best);
}

SaslClient::SaslClient(Credentials& credentials, const Service& service, ProtectionWish wish)
    : context_(std::make_unique<SecurityContext>(credentials, service)), wish_(std::move(wish)) {}

SaslClient::~SaslClient() = default;

std::string SaslClient::Step(std::string_view challenge) {
  if (complete_) FailAsRejected("it goes on after the handshake");
  return context_->IsEstablished() ? AnswerOffer(challenge) : context_->Step(challenge);
}

std::string SaslClient::AnswerOffer(std::string_view token) {
  const std::string offer = context_->Unwrap(token, /*encrypted=*/false);
  if (offer.size() != kOfferSize) FailAsRejected("its offer is not SASL's");
  chosen_ = wish_.Choose(offer.front());
  complete_ = true;
  std::string choice(kOfferSize, Wraps() ? '\xff' : '\0');
  choice.front() = static_cast<char>(chosen_);
  return context_->Wrap(choice, /*encrypt=*/false);
}

void SaslClient::FailAsRejected(std::string_view reason) const { context_->FailAsRejected(reason); }

std::string SaslClient::Wrap(std::string_view message) {
  return context_->Wrap(message, chosen_ == Protection::kPrivacy);
}

std::string SaslClient::Unwrap(std::string_view token) {
  return context_->Unwrap(token, chosen_ == Protection::kPrivacy);
}

}  // namespace forager::io::kerberos
